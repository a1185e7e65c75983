import './statistics.css';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionButton } from '../ui/button';
import { browserTimeZone, countOf } from '../ui/format';
import { Notice } from '../ui/notice';
import { Loaded } from '../ui/states';
import { FilterChips } from './filter-chips';
import { RangePicker } from './range-picker';
import { SeriesChart } from './series-chart';
import { Totals } from './totals';
import { useSelection } from './use-selection';
import { useStatistics, type Source, type Statistics } from './use-statistics';

interface StatisticsPanelProps<Answer> {
  source: Source<Answer>;
  /** The controls that choose among links, on a page that has several. */
  linkFilters?: ReactNode;
  /** Shown under the chart. */
  note?: ReactNode;
  /** The cards that follow the chart. */
  children: (answer: Answer) => ReactNode;
}

export function StatisticsPanel<Answer extends Statistics>(props: StatisticsPanelProps<Answer>): ReactNode {
  const { source, linkFilters, note, children } = props;
  const selection = useSelection();
  const { query, previous, isRangeValid, downloadCsv } = useStatistics(selection, source);
  return (
    <div className="stack statistics" aria-busy={query.isPlaceholderData}>
      <div className="toolbar">
        <RangePicker choice={selection.range} choose={selection.chooseRange} />
        {linkFilters}
      </div>
      <FilterChips filtersLinks={linkFilters !== undefined} />
      {isRangeValid && (
        <section className="card stack figures" aria-label="Clicks over time">
          <Loaded query={query}>
            {(answer) => (
              <>
                <Totals answer={answer} previous={previous} />
                <SeriesChart series={answer.series} interval={answer.interval} />
                {answer.clicks_without_detail > 0 && (
                  <Notice tone="info">
                    <p>
                      These figures leave out {countOf(answer.clicks_without_detail, 'older click')}. Only
                      totals were kept of them, so there is no telling which match the filters.
                    </p>
                  </Notice>
                )}
                {note}
                <div className="heading">
                  <p className={`liveness ${query.isError ? 'stalled' : ''}`}>
                    {query.isError ? 'Not updating just now' : 'Updates as clicks arrive'} · Changes are
                    against the period before · {browserTimeZone}
                  </p>
                  <ActionButton action={downloadCsv}>
                    <Download /> Download CSV
                  </ActionButton>
                </div>
              </>
            )}
          </Loaded>
        </section>
      )}
      {query.data && children(query.data)}
    </div>
  );
}
