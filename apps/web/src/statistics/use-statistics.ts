import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { problemOf } from '../api/api-error';
import { call, type CallOptions } from '../api/client';
import { download } from '../api/download';
import { browserTimeZone } from '../ui/format';
import { presetRange, rangeQuery, type Preset, type Range } from './ranges';

const POLL_INTERVAL_MS = 3_000;

export type Source = CallOptions & { path: string };

export interface StatisticsView<Answer> {
  choice: Preset | Range;
  choose: (choice: Preset | Range) => void;
  query: UseQueryResult<Answer & { interval: 'hour' | 'day' }>;
  downloadCsv: () => Promise<void>;
}

export function pollUnlessRefused({ state }: { state: { error: Error | null } }): number | false {
  const status = problemOf(state.error)?.status ?? 500;
  return (status >= 500 || status === 429) && POLL_INTERVAL_MS;
}

export function useStatistics<Answer>({ path, token, query: address }: Source): StatisticsView<Answer> {
  const [choice, choose] = useState<Preset | Range>('30 days');
  // Worked out for each call, so that a page left open follows the date past midnight.
  const currentQuery = (): ReturnType<typeof rangeQuery> & { tz: string } => ({
    ...address,
    ...rangeQuery(typeof choice === 'string' ? presetRange(choice, new Date()) : choice),
    tz: browserTimeZone,
  });

  const query = useQuery({
    queryKey: [path, address, choice],
    async queryFn({ signal }) {
      const asked = currentQuery();
      return {
        ...(await call<Answer>('GET', path, { token, signal, query: asked })),
        interval: asked.interval,
      };
    },
    placeholderData: keepPreviousData,
    refetchInterval: pollUnlessRefused,
  });

  function downloadCsv(): Promise<void> {
    const asked = currentQuery();
    return download(`statistics-${asked.from}.csv`, path, { token, query: { ...asked, format: 'csv' } });
  }

  return { choice, choose, query, downloadCsv };
}
