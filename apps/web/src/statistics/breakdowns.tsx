import './breakdowns.css';
import type { ReactNode } from 'react';
import { useSession } from '../api/session';
import { ExternalLink } from '../ui/external-link';
import { Card } from '../ui/page';
import { Breakdown } from './breakdown';
import { groupReferrers } from './referrers';
import type { Statistics } from './use-statistics';
import { WorldMap } from './world-map';

/** As many as are as tall as the map beside them. */
const COUNTRIES_AT_FIRST = 7;

/** `children` are further cards. */
export function Breakdowns({ answer, children }: { answer: Statistics; children?: ReactNode }): ReactNode {
  const credit = useSession().instance.country_credit;
  const lists = [
    ['Cities', 'city', answer.cities],
    ['Referrers', 'referrer', groupReferrers(answer.referrers)],
    ['Sources', 'source', answer.sources],
    ['Devices', 'device', answer.devices],
    ['Browsers', 'browser', answer.browsers],
    ['Systems', 'system', answer.systems],
  ] as const;
  return (
    <>
      <Card title="Countries">
        <div className="geography">
          <WorldMap countries={answer.countries} />
          <div className="stack">
            <Breakdown
              filter="country"
              total={answer.clicks}
              rows={answer.countries}
              rowsAtFirst={COUNTRIES_AT_FIRST}
            />
          </div>
        </div>
        {credit && (
          <p className="credit">
            <ExternalLink {...credit} />
          </p>
        )}
      </Card>
      <div className="breakdowns">
        {lists.map(
          ([title, filter, rows]) =>
            rows.length > 0 && (
              <Card key={filter} title={title}>
                <Breakdown filter={filter} total={answer.clicks} rows={rows} />
              </Card>
            ),
        )}
        {children}
      </div>
    </>
  );
}
