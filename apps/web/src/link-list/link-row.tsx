import type { Link } from '@shorthop/client';
import { CornerDownRight, MousePointerClick } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { Link as PageLink, useSearchParams } from 'wouter';
import { Badges } from '../links/badges';
import { mainDestinations, shortDestination } from '../links/destinations';
import { useLinkPage } from '../links/use-link-page';
import { tagClass } from '../tags/tag-chip';
import { formatDate, formatNumber, formatTime, withoutScheme } from '../ui/format';
import { useWorkspace } from '../workspaces/current-workspace';
import { canEdit } from '../workspaces/rights';
import { filtersIn, listPage, noticeHorizonMs } from './filters';
import { RowActions } from './row-actions';

const TAGS_SHOWN = 2;

interface LinkRowProps {
  link: Link;
  isSelected: boolean;
  onSelect: (link: Link, asRange: boolean) => void;
}

export const LinkRow = memo(function LinkRow({ link, isSelected, onSelect }: LinkRowProps): ReactNode {
  const page = useLinkPage()(link);
  const mayEdit = canEdit(useWorkspace());
  const shortUrl = withoutScheme(link.short_url);
  const urls = mainDestinations(link).map(({ url }) => url);
  const destination = urls.map(shortDestination).join(', ') || 'Erased';
  return (
    <li className={`link-row is-${link.status}`}>
      <label className="row-check">
        {mayEdit && (
          <input
            type="checkbox"
            aria-label={`Select ${link.title ?? shortUrl}`}
            checked={isSelected}
            onChange={({ nativeEvent }) => onSelect(link, (nativeEvent as MouseEvent).shiftKey)}
          />
        )}
      </label>
      <div className="about">
        <div className="first-line">
          <PageLink href={page} className="name clipped">
            <bdi>{link.title ?? shortUrl}</bdi>
          </PageLink>
          <Badges link={link} isCompact />
          <NearExpiry link={link} />
        </div>
        <p className="second-line">
          {link.title !== null && <span className="short clipped">{shortUrl}</span>}
          <CornerDownRight />
          <span className="clipped" title={urls.join('\n')}>
            {destination}
          </span>
        </p>
      </div>
      <RowTags tags={link.tags} />
      <time dateTime={link.created_at} title={`Created ${formatTime(link.created_at)}`}>
        {formatDate(link.created_at)}
      </time>
      <p
        className={link.clicks ? 'clicks' : 'clicks muted'}
        title={link.clicks === null ? 'Statistics are away for now' : 'Clicks'}
      >
        {link.clicks === null ? '–' : formatNumber(link.clicks)}
        <span className="visually-hidden"> {link.clicks === 1 ? 'click' : 'clicks'}</span>
        <MousePointerClick />
      </p>
      <RowActions link={link} />
    </li>
  );
});

function NearExpiry({ link: { status, expires_at } }: { link: Link }): ReactNode {
  if (status !== 'active' || expires_at === null || Date.parse(expires_at) > noticeHorizonMs()) return null;
  return (
    <span className="badge warning" title={formatTime(expires_at)}>
      Expires {timeUntil(expires_at)}
    </span>
  );
}

function timeUntil(time: string): string {
  const hours = (Date.parse(time) - Date.now()) / 3_600_000;
  if (hours < 1) return 'within the hour';
  const words = new Intl.RelativeTimeFormat('en');
  return hours < 23.5 ? words.format(Math.round(hours), 'hour') : words.format(Math.round(hours / 24), 'day');
}

/** A tag narrows the list that is shown. */
function RowTags({ tags }: { tags: string[] }): ReactNode {
  const filters = filtersIn(useSearchParams()[0]);
  const hidden = tags.slice(TAGS_SHOWN);
  return (
    <div className="row-tags">
      {tags.slice(0, TAGS_SHOWN).map((tag) => (
        <PageLink
          key={tag}
          href={listPage({ ...filters, tags: [...new Set([...filters.tags, tag])] })}
          className={tagClass(tag)}
        >
          <bdi className="clipped">{tag}</bdi>
        </PageLink>
      ))}
      {hidden.length > 0 && (
        <span className="badge" title={hidden.join(', ')}>
          +{hidden.length}
          <span className="visually-hidden">: {hidden.join(', ')}</span>
        </span>
      )}
    </div>
  );
}
