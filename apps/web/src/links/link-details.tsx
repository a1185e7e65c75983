import './links.css';
import { useQuery } from '@tanstack/react-query';
import { Pencil, Unlink } from 'lucide-react';
import type { ReactNode } from 'react';
import { useParams, useSearchParams } from 'wouter';
import { problemOf } from '../api/api-error';
import { EditForm } from '../editor/edit-form';
import { useEditing } from '../editor/use-editing';
import { LinkStatistics } from '../statistics/link-statistics';
import { pollUnlessRefused } from '../statistics/use-statistics';
import { Button } from '../ui/button';
import { CopyButton } from '../ui/copy-button';
import { withoutScheme } from '../ui/format';
import { Notice } from '../ui/notice';
import { NarrowPage, TabTitle } from '../ui/page';
import { Loaded } from '../ui/states';
import { Badges } from './badges';
import { History } from './history';
import { DeleteButton, ExtendButton } from './link-actions';
import { readLink, type OpenedLink } from './link-calls';
import { LinkFacts } from './link-facts';
import { QrDownloads, QrImage } from './qr-code';

const STATUS_NOTES = {
  expired: 'This link has expired, and leads nowhere until it is extended.',
  deleted: 'This link is deleted, and leads nowhere. It is erased for good 30 days after its deletion.',
  blocked: 'This link was blocked as unsafe, and leads nowhere. Only an administrator can lift the block.',
};

/** The page of the link that the address bar names, for its owner or for the holder of its token. */
export function LinkDetails({ token }: { token?: string }): ReactNode {
  const { code } = useParams<{ code: string }>();
  const address = { code, domain: useSearchParams()[0].get('domain') ?? undefined, token };
  const query = useQuery({
    queryKey: ['link', address],
    queryFn: () => readLink(address),
    refetchInterval: pollUnlessRefused,
  });

  if ([400, 401, 403, 404].includes(problemOf(query.error)?.status ?? 0)) {
    const lead = token
      ? 'This management link does not open it. Check that you copied all of it.'
      : 'It does not exist, or it belongs to another account.';
    return <NarrowPage icon={Unlink} title="Link not found" lead={lead} />;
  }
  return <Loaded query={query}>{(link) => <Details link={{ ...link, token }} />}</Loaded>;
}

function Details({ link }: { link: OpenedLink }): ReactNode {
  const { isEditing, editButton, stopEditing } = useEditing();
  const isPurged = link.long_url === null;
  const isDeleted = link.status === 'deleted';
  return (
    <div className="page">
      <TabTitle title={link.title ?? link.code} />
      <div className="card link-summary">
        <div className="stack">
          <div>
            <div className="line">
              <h1>
                <a href={link.short_url} target="_blank" rel="noreferrer">
                  {withoutScheme(link.short_url)}
                </a>
              </h1>
              <Badges link={link} />
            </div>
            {link.title && <p className="muted">{link.title}</p>}
          </div>
          {link.status !== 'active' && (
            <Notice tone="info">
              {isPurged ? 'This link has been erased for good.' : STATUS_NOTES[link.status]}
            </Notice>
          )}
          <LinkFacts link={link} />
          <div className="actions">
            {!isPurged && !isDeleted && (
              <>
                <CopyButton look="primary" text={link.short_url} />
                {!link.token && (
                  <Button {...editButton}>
                    <Pencil /> Edit
                  </Button>
                )}
                <ExtendButton link={link} />
              </>
            )}
            {!isPurged && <DeleteButton link={link} />}
          </div>
        </div>
        <div className="qr">
          <QrImage address={link} />
          <QrDownloads address={link} />
        </div>
        {isEditing && !isDeleted && <EditForm link={link} onClose={stopEditing} />}
      </div>
      <LinkStatistics address={link} />
      {!link.token && !isPurged && <History link={link} />}
    </div>
  );
}
