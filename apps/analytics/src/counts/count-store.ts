import type { ClickBatch } from '@shorthop/contracts';
import type { QuarterRange } from './roll-ups';
import type { Tally } from './tally';

export interface LinkClicks {
  linkId: string;
  clicks: number;
}

export interface CountStore {
  /** Counts each batch once, however often it comes. A producer's batches first arrive in order. */
  count(batches: ClickBatch[]): Promise<void>;
  /** All-time clicks by people, in the order asked. */
  totals(linkIds: string[]): Promise<number[]>;
  linkTally(linkId: string, range: QuarterRange): Promise<Tally>;
  /** With the account's most clicked links: most first, and by id among equals. */
  accountTally(
    ownerId: string,
    range: QuarterRange,
    topCount: number,
  ): Promise<{ tally: Tally; topLinks: LinkClicks[] }>;
  /** Takes the links out of every figure, along with any click of theirs that arrives later. */
  erase(linkIds: string[]): Promise<void>;
  /** Does a short step of the work that `count` put off, and says whether more is due. */
  tidy(now: number): Promise<boolean>;
}

export interface AnalyticsStores {
  counts: CountStore;
}
