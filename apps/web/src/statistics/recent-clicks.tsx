import type { Answer, Click } from '@shorthop/client';
import { useRef, useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { withoutScheme } from '../ui/format';
import { ListCard } from './list-card';
import { NameIcon } from './name-icon';
import { displayName } from './names';
import { referrerName } from './referrers';
import { useLiveList, type ListSource } from './use-live-list';
import { useSelectedLinkPage, useSelection } from './use-selection';
import { downloadCsv } from './use-statistics';

const timesOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
const timesOfYear = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

function formatClickTime(time: Date): string {
  return (time.toDateString() === new Date().toDateString() ? timesOfDay : timesOfYear).format(time);
}

const isKnown = (name: string): boolean => name !== 'unknown' && name !== 'other' && name !== '';

interface RecentClicksProps {
  sourceFor: (bots: 'true' | 'false') => ListSource<Answer<'listClicks'>>;
  /** Whether the clicks are of several links, so that each row names its own. */
  namesLinks?: boolean;
}

export function RecentClicks({ sourceFor, namesLinks = false }: RecentClicksProps): ReactNode {
  const selection = useSelection();
  const [showsBots, setShowsBots] = useState(false);
  const source = sourceFor(showsBots ? 'true' : 'false');
  const list = useLiveList(selection, source);
  const rows = useRef<HTMLOListElement>(null);
  const botsChoice = (
    <label className="bots-choice">
      <input type="checkbox" checked={showsBots} onChange={({ target }) => setShowsBots(target.checked)} />
      Include bots
    </label>
  );
  return (
    <ListCard
      title="Recent clicks"
      list={list}
      rows={rows}
      controls={botsChoice}
      downloadCsv={() => downloadCsv('clicks', selection, source.readCsv)}
    >
      {(pages) => {
        const clicks = pages.flatMap((page) => page.clicks);
        if (clicks.length === 0) return <p className="muted none">No single clicks to show in this range.</p>;
        return (
          <ol ref={rows} className={`recent-clicks${namesLinks ? ' names-links' : ''}`}>
            {clicks.map((click) => (
              <ClickRow key={click.id} click={click} namesLink={namesLinks} />
            ))}
          </ol>
        );
      }}
    </ListCard>
  );
}

function ClickRow({ click, namesLink }: { click: Click; namesLink: boolean }): ReactNode {
  const pageOf = useSelectedLinkPage();
  const { at, code, bot, country, city, referrer, device, browser, system, source, destination } = click;
  const place = [city, displayName('country', country)].filter(isKnown).join(', ');
  const software = [browser, system].filter(isKnown).join(' on ') || displayName('device', device);
  return (
    <li title={destination === 'default' ? undefined : `Sent to ${withoutScheme(destination)}`}>
      <time className="muted" dateTime={at}>
        {formatClickTime(new Date(at))}
      </time>{' '}
      {namesLink && (
        <Link href={pageOf(click)} className="clipped">
          /<bdi>{code}</bdi>
        </Link>
      )}{' '}
      <span className="named">
        <NameIcon filter="country" name={country} /> <span className="clipped">{place}</span>
      </span>{' '}
      <span className="named" title={referrer}>
        <NameIcon filter="source" name={source} />{' '}
        <span className="clipped">
          {source === 'qr' ? displayName('source', source) : displayName('referrer', referrerName(referrer))}
        </span>
      </span>{' '}
      <span className="named" title={displayName('device', device)}>
        <NameIcon filter="device" name={bot ? 'bot' : device} />{' '}
        <span className="clipped">{bot ? 'Bot' : software}</span>
      </span>
    </li>
  );
}
