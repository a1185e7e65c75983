import type { LinkStatistics } from '@shorthop/client';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { problemOf } from '../api/api-error';
import { saveAs } from '../api/save-as';
import { browserTimeZone } from '../ui/format';
import { presetRange, rangeProblem, rangeQuery, type Preset, type Range } from './ranges';

const POLL_INTERVAL_MS = 3_000;

/** What the statistics of a link and of an account have in common. */
export type Statistics = Omit<LinkStatistics, 'destinations'>;

type RangeQuery = ReturnType<typeof rangeQuery> & { tz: string };

interface Source<Answer> {
  key: unknown[];
  read: (range: RangeQuery, signal: AbortSignal) => Promise<Answer>;
  readCsv: (range: RangeQuery) => Promise<Response>;
}

export interface StatisticsView<Answer> {
  choice: Preset | Range;
  choose: (choice: Preset | Range) => void;
  isRangeValid: boolean;
  /** Holds the figures of the chosen range alone, and none while they load. */
  query: UseQueryResult<Answer & { interval: 'hour' | 'day' }>;
  downloadCsv: () => Promise<void>;
}

export function pollUnlessRefused({ state }: { state: { error: Error | null } }): number | false {
  const status = problemOf(state.error)?.status ?? 500;
  return (status >= 500 || status === 429) && POLL_INTERVAL_MS;
}

export function useStatistics<Answer>({ key, read, readCsv }: Source<Answer>): StatisticsView<Answer> {
  const [choice, choose] = useState<Preset | Range>('30 days');
  const isRangeValid = typeof choice === 'string' || !rangeProblem(choice);
  // Worked out for each call, so that a page left open follows the date past midnight.
  const currentRange = (): RangeQuery => ({
    ...rangeQuery(typeof choice === 'string' ? presetRange(choice, new Date()) : choice),
    tz: browserTimeZone,
  });

  const query = useQuery({
    queryKey: [...key, choice],
    async queryFn({ signal }) {
      const range = currentRange();
      return { ...(await read(range, signal)), interval: range.interval };
    },
    enabled: isRangeValid,
    refetchInterval: pollUnlessRefused,
  });

  async function downloadCsv(): Promise<void> {
    const range = currentRange();
    await saveAs(`statistics-${range.from}.csv`, await readCsv(range));
  }

  return { choice, choose, isRangeValid, query, downloadCsv };
}
