import './statistics.css';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSession } from '../api/session';
import { ActionButton } from '../ui/button';
import { ExternalLink } from '../ui/external-link';
import { browserTimeZone, formatNumber } from '../ui/format';
import { Loaded } from '../ui/states';
import { Breakdown } from './breakdown';
import { RangePicker } from './range-picker';
import { SeriesChart } from './series-chart';
import type { Statistics, StatisticsView } from './use-statistics';

const regions = new Intl.DisplayNames('en', { type: 'region' });
const PLAIN_WORDS = /^(unknown|other|direct|desktop|phone|tablet)$/;

const plainName = (name: string): string =>
  PLAIN_WORDS.test(name) ? name.charAt(0).toUpperCase() + name.slice(1) : name;
const countryName = (name: string): string =>
  (/^[A-Z]{2}$/.test(name) && regions.of(name)) || plainName(name);

interface StatisticsPanelProps<Answer> {
  view: StatisticsView<Answer>;
  /** The breakdown that only this kind of page has. */
  children: (answer: Answer) => ReactNode;
}

export function StatisticsPanel<Answer extends Statistics>({
  view,
  children,
}: StatisticsPanelProps<Answer>): ReactNode {
  const { query, choice, choose, isRangeValid, downloadCsv } = view;
  const credit = useSession().instance.country_credit;
  const answer = query.data;
  return (
    <>
      <section className="card stack" aria-label="Clicks over time">
        <RangePicker choice={choice} choose={choose} />
        {isRangeValid && (
          <div className="figures stack">
            <Loaded query={query}>
              {({ clicks, bots, series, interval }) => (
                <>
                  <dl className="totals">
                    <div>
                      <dt>Clicks</dt>
                      <dd>{formatNumber(clicks)}</dd>
                    </div>
                    <div className="muted" title="Crawlers, link previews and tools such as curl">
                      <dt>Bots, counted apart</dt>
                      <dd>{formatNumber(bots)}</dd>
                    </div>
                  </dl>
                  <SeriesChart series={series} interval={interval} />
                  <div className="heading">
                    <p className={`liveness ${query.isError ? 'stalled' : ''}`}>
                      {query.isError ? 'Not updating just now' : 'Updates as clicks arrive'} ·{' '}
                      {browserTimeZone}
                    </p>
                    <ActionButton action={downloadCsv}>
                      <Download /> Download CSV
                    </ActionButton>
                  </div>
                </>
              )}
            </Loaded>
          </div>
        )}
      </section>
      {answer && answer.clicks > 0 && (
        <div className="breakdowns">
          {children(answer)}
          <Breakdown title="Countries" total={answer.clicks} rows={answer.countries} labelOf={countryName}>
            {credit && (
              <p className="credit">
                <ExternalLink {...credit} />
              </p>
            )}
          </Breakdown>
          <Breakdown title="Referrers" total={answer.clicks} rows={answer.referrers} labelOf={plainName} />
          <Breakdown title="Devices" total={answer.clicks} rows={answer.devices} labelOf={plainName} />
          <Breakdown title="Browsers" total={answer.clicks} rows={answer.browsers} labelOf={plainName} />
          <Breakdown title="Systems" total={answer.clicks} rows={answer.systems} labelOf={plainName} />
        </div>
      )}
    </>
  );
}
