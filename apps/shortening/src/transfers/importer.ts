import { Problem, tryAgainIn, type AccountCaller, type ImportResult } from '@shorthop/contracts';
import type { Domains } from '@shorthop/links';
import { letOthersRun, SECOND_MS, type Clock } from '@shorthop/platform';
import type { IANAZone } from 'luxon';
import { createBatchImporter, OVER_QUOTA, type BatchParts } from './batches';
import { draftsOf, type Draft } from './drafts';
import { quotaFor, type Quota, type QuotaParts } from './quota';
import { createDateReader, type DateOrder } from './reading/dates';
import { isEmptyRow, readEntry } from './reading/entries';
import { Rejection } from './reading/refusals';
import { surveyTable } from './reading/survey';
import type { Table } from './reading/table';
import { createReport, type Outcome, type Report } from './report';

/** One synced write, and as long as other calls on this thread must wait. */
const BATCH_LINKS = 1000;
const BATCH_CHARACTERS = 1_000_000;

export interface ImporterParts extends BatchParts, QuotaParts {
  domains: Domains;
  clock: Clock;
}

export interface ImportRequest {
  table: Table;
  account: AccountCaller;
  /** The workspace that gets the links. */
  ownerId: string;
  isDryRun: boolean;
  zone: IANAZone;
  dateOrder: DateOrder | undefined;
  /** Ends the import between two batches. What is written stays. */
  signal: AbortSignal;
  onProgress: (done: number, total: number) => void;
}

function quotaUsedUp(quota: Quota): Problem {
  return new Problem(
    'rate_limited',
    `You have imported all the links that a day allows. ${tryAgainIn(quota.resetsInMs() / SECOND_MS)}`,
    {
      retryAfterSeconds: Math.ceil(quota.resetsInMs() / SECOND_MS),
    },
  );
}

export async function importTable(
  { table, account, ownerId, isDryRun, zone, dateOrder, signal, onProgress }: ImportRequest,
  parts: ImporterParts,
): Promise<{ result: ImportResult; visible: boolean }> {
  const survey = await surveyTable(table, dateOrder, signal);
  const readDate = createDateReader(zone, survey.dateOrder);
  const drafting = { account, ownerId, domains: parts.domains, now: parts.clock() };
  const quota = quotaFor(account, isDryRun, parts);
  const importBatch = createBatchImporter(parts, account, quota, isDryRun);
  const report: Report = createReport(parts.domains, parts.safety, isDryRun);
  const state = { rowsDone: 0, charactersWaiting: 0, visible: true, isOverQuota: false };
  const waiting: { line: number; item: Draft | Rejection }[] = [];

  async function flush(): Promise<void> {
    signal.throwIfAborted();
    const batch = waiting.splice(0);
    state.charactersWaiting = 0;
    const { outcomes, visible } = await importBatch(
      batch.flatMap(({ item }) => (item instanceof Rejection ? [] : item)),
    );
    for (const { line, item } of batch) {
      if (item instanceof Rejection) report.reject(line, item);
      else report.record(item, outcomes.get(item) as Outcome);
    }
    state.visible &&= visible;
    state.isOverQuota ||= [...outcomes.values()].includes(OVER_QUOTA);
    onProgress(state.rowsDone, survey.rowCount);
    await letOthersRun();
  }

  for await (const row of table.rows()) {
    state.rowsDone++;
    if (isEmptyRow(row)) continue;
    const entry = readEntry(row, table.layout, readDate, drafting.now);
    for (const item of entry instanceof Rejection ? [entry] : draftsOf(entry, row.line, drafting)) {
      waiting.push({ line: row.line, item });
      state.charactersWaiting += row.cells.reduce((sum, cell) => sum + cell.length, 0);
      if (waiting.length === BATCH_LINKS || state.charactersWaiting > BATCH_CHARACTERS) await flush();
    }
  }
  await flush();

  if (state.isOverQuota && report.result.imported === 0) throw quotaUsedUp(quota);
  return { result: report.result, visible: state.visible };
}
