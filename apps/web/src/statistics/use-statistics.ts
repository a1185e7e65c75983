import type { LinkStatistics } from '@shorthop/client';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { saveAs } from '../api/save-as';
import { pollInterval, timed } from './polling';
import { previousQuery, rangeOf, rangeProblem, type Interval } from './ranges';
import { queryOf, type ClickQuery, type Selection } from './selection';

/** The previous period changes only as its end moves on, a quarter hour at a time. */
const PREVIOUS_POLL_MS = 5 * 60_000;

/** What the statistics of a link and of a workspace have in common. */
export type Statistics = Omit<LinkStatistics, 'destinations'>;

/** One call of the API, bound to a link or a workspace. */
export interface Source<Answer, Extra = unknown> {
  key: unknown[];
  read: (query: ClickQuery & Extra, signal: AbortSignal) => Promise<Answer>;
  readCsv: (query: ClickQuery) => Promise<Response>;
}

interface StatisticsView<Answer> {
  isRangeValid: boolean;
  /** While other filters load it holds the earlier figures as a placeholder. While another range loads it holds none. */
  query: UseQueryResult<Answer & { interval: Interval }>;
  previous: Statistics | null | undefined;
  downloadCsv: () => Promise<void>;
}

export async function downloadCsv(
  name: string,
  selection: Selection,
  readCsv: Source<unknown>['readCsv'],
): Promise<void> {
  const query = queryOf(selection);
  await saveAs(`${name}-${query.from}.csv`, await readCsv(query));
}

export function useStatistics<Answer extends Statistics>(
  selection: Selection,
  { key, read, readCsv }: Source<Answer>,
): StatisticsView<Answer> {
  const { range, filters } = selection;
  const isRangeValid = typeof range === 'string' || !rangeProblem(range);
  const rangeKey = JSON.stringify(range);

  const query = useQuery({
    queryKey: [...key, filters, rangeKey],
    async queryFn({ signal }) {
      const asked = queryOf(selection);
      return { ...(await timed(read(asked, signal))), interval: asked.interval };
    },
    enabled: isRangeValid,
    // The row that was just pressed stays on the page, and so keeps the keyboard's focus.
    placeholderData: (earlier, earlierQuery) =>
      earlierQuery?.queryKey.at(-1) === rangeKey ? earlier : undefined,
    refetchInterval: ({ state }) => pollInterval(state.error, state.data?.tookMs),
  });

  const { data: previous } = useQuery({
    queryKey: [...key, filters, rangeKey, 'previous'],
    queryFn({ signal }) {
      const now = new Date();
      const period = previousQuery(rangeOf(range, now), now);
      return period ? read({ ...queryOf(selection), ...period }, signal) : null;
    },
    // It waits, so that it never delays the figures that were asked for.
    enabled: query.isSuccess && !query.isPlaceholderData,
    refetchInterval: PREVIOUS_POLL_MS,
  });

  return { isRangeValid, query, previous, downloadCsv: () => downloadCsv('statistics', selection, readCsv) };
}
