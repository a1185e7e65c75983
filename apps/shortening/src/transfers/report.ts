import { MAX_LISTED_REJECTIONS, type ImportResult } from '@shorthop/contracts';
import type { Domains } from '@shorthop/links';
import type { Safety } from '../safety/safety';
import type { Draft } from './drafts';
import { Rejection } from './reading/refusals';

const SAMPLE_SIZE = 20;

export type Outcome = 'imported' | 'unchanged' | Rejection;

/** Collects an import's result. Call `reject` and `record` in the order of the file. */
export function createReport(domains: Domains, { importChecks }: Safety, isDryRun: boolean) {
  const result: ImportResult = { imported: 0, unchanged: 0, rejected: [], rejected_count: 0, sample: [] };
  if (importChecks) result.web_risk_calls = 0;

  function reject(line: number, { reason }: Rejection): void {
    if (result.rejected_count++ < MAX_LISTED_REJECTIONS) result.rejected.push({ line, reason });
  }

  return {
    result,
    reject,
    record({ line, link, wantsNewCode }: Draft, outcome: Outcome): void {
      if (outcome instanceof Rejection) reject(line, outcome);
      else result[outcome]++;
      if (outcome !== 'imported') return;
      if (importChecks) result.web_risk_calls = (result.web_risk_calls ?? 0) + importChecks.countCalls(link);
      if (result.sample.length === SAMPLE_SIZE) return;
      const short_url = isDryRun && wantsNewCode ? null : domains.shortUrl(link);
      result.sample.push({ line, short_url, long_url: link.longUrl ?? '', title: link.title });
    },
  };
}

export type Report = ReturnType<typeof createReport>;
