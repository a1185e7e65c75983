import type { LinkView } from '@shorthop/contracts';
import { Pencil } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { Link } from 'wouter';
import { withQuery } from '../api/client';
import { EditForm } from '../editor/edit-form';
import { useEditing } from '../editor/use-editing';
import { Button } from '../ui/button';
import { CopyButton } from '../ui/copy-button';
import { formatDate, formatNumber, withoutScheme } from '../ui/format';
import { Badges } from './badges';
import { DeleteButton, ExtendButton } from './link-actions';
import { useLinkPage } from './use-link-page';

export const LinkRow = memo(function LinkRow({ link }: { link: LinkView }): ReactNode {
  const page = useLinkPage()(link);
  const { isEditing, editButton, stopEditing } = useEditing();
  const isPurged = link.long_url === null;
  return (
    <li className={`link-row is-${link.status}`}>
      <div className="about">
        <div className="line">
          <Link href={page} className="name">
            {withoutScheme(link.short_url)}
          </Link>
          <Badges link={link} />
        </div>
        <p className="small clipped">
          {link.title && <bdi className="title">{link.title}</bdi>}
          <span className="muted">{link.long_url ?? 'Its destination has been erased.'}</span>
        </p>
        <div className="line muted">
          <small>
            {formatDate(link.created_at)}
            {link.expires_at &&
              ` · ${link.status === 'expired' ? 'expired' : 'expires'} ${formatDate(link.expires_at)}`}
          </small>
          {link.tags.map((tag) => (
            <Link key={tag} href={withQuery('/app/links', { tag })} className="tag">
              {tag}
            </Link>
          ))}
        </div>
      </div>
      <p className="clicks" title={link.clicks === null ? 'Statistics are away for now' : undefined}>
        <strong>{link.clicks === null ? '–' : formatNumber(link.clicks)}</strong>{' '}
        <small className="muted">{link.clicks === 1 ? 'click' : 'clicks'}</small>
      </p>
      <div className="actions">
        {!isPurged && link.status !== 'deleted' && (
          <>
            <CopyButton look="quiet" title="Copy" text={link.short_url} />
            <Button look="quiet" title="Edit" {...editButton}>
              <Pencil /> <span>Edit</span>
            </Button>
            <ExtendButton look="quiet" link={link} />
          </>
        )}
        {!isPurged && <DeleteButton look="quiet" link={link} />}
      </div>
      {isEditing && link.status !== 'deleted' && <EditForm link={link} onClose={stopEditing} />}
    </li>
  );
});
