import type { KeyObject } from 'node:crypto';
import { destinationsOf, type LinkStore } from '@shorthop/links';
import type { LinkWriter } from '../links/link-writer';
import type { Safety } from '../safety/safety';
import { asRejection, type Draft } from './drafts';
import { assignNewCodes } from './new-codes';
import { createOccupancy, type Occupant } from './occupancy';
import type { Quota } from './quota';
import { quoted, Rejection } from './reading/refusals';
import type { Outcome } from './report';

export interface BatchParts {
  store: LinkStore;
  writer: LinkWriter;
  safety: Safety;
  newCodeKey: KeyObject;
}

/** `visible` is false if the cache was not reached. */
export type BatchImporter = (drafts: Draft[]) => Promise<{ outcomes: Map<Draft, Outcome>; visible: boolean }>;

export const OVER_QUOTA = new Rejection(
  "over the day's limit of imported links; import the file again tomorrow",
);

const CAUSES: Partial<Record<Occupant, string>> = {
  deleted: 'is a link of yours that you deleted; restore it',
  changed: 'is a link of yours that has changed since, and stays as it is',
  purged: 'was a link of yours that has been purged, and a code is never used again',
};

function outcomeBeside(occupant: Occupant, { link, wantsNewCode }: Draft): Outcome {
  if (occupant === 'same' || (occupant === 'changed' && wantsNewCode)) return 'unchanged';
  const cause = CAUSES[occupant] ?? 'is taken by another link, here or further up in the file';
  return new Rejection(`code ${quoted(link.code)}: ${cause}`);
}

/** Whether a code is free or another link's is told only of a row that is within the quota, or guessing would be free. */
function needsQuota(occupant: Occupant): boolean {
  return occupant === 'nothing' || occupant === 'another';
}

/** A dry run takes every step but the write, so it reports what a real run would. */
export function createBatchImporter(parts: BatchParts, quota: Quota, isDryRun: boolean): BatchImporter {
  const { store, writer, safety, newCodeKey } = parts;
  const occupancy = createOccupancy(store, isDryRun);

  async function judge(draft: Draft, hasQuota: boolean): Promise<Outcome> {
    const { link } = draft;
    const occupant = occupancy.occupantOf(link);
    if (!needsQuota(occupant)) return outcomeBeside(occupant, draft);
    try {
      Object.assign(link, await safety.screenOffline(destinationsOf(link)));
    } catch (error) {
      return asRejection(error);
    }
    if (!hasQuota) return OVER_QUOTA;
    if (occupant === 'another') return outcomeBeside(occupant, draft);
    occupancy.claim(link);
    return 'imported';
  }

  /** Another call took these codes between our read and our write. */
  async function judgeOvertaken(drafts: Draft[], outcomes: Map<Draft, Outcome>): Promise<void> {
    await occupancy.load(drafts.map(({ link }) => link));
    for (const draft of drafts) outcomes.set(draft, outcomeBeside(occupancy.occupantOf(draft.link), draft));
    occupancy.endBatch();
  }

  return async (drafts) => {
    const nameless = drafts.filter(({ wantsNewCode }) => wantsNewCode).map(({ link }) => link);
    await assignNewCodes(nameless, occupancy, newCodeKey);
    await occupancy.load(drafts.map(({ link }) => link));

    const outcomes = new Map<Draft, Outcome>();
    const granted = await quota.take(
      drafts.filter(({ link }) => needsQuota(occupancy.occupantOf(link))).length,
    );
    let importedCount = 0;
    try {
      const accepted: Draft[] = [];
      for (const draft of drafts) {
        const outcome = await judge(draft, accepted.length < granted);
        outcomes.set(draft, outcome);
        if (outcome === 'imported') accepted.push(draft);
      }
      occupancy.endBatch();
      if (isDryRun || accepted.length === 0) {
        importedCount = accepted.length;
        return { outcomes, visible: true };
      }
      const { added, visible } = await writer.add(accepted.map(({ link }) => link));
      const overtaken = accepted.filter((_, index) => !added[index]);
      importedCount = accepted.length - overtaken.length;
      await judgeOvertaken(overtaken, outcomes);
      return { outcomes, visible };
    } finally {
      await quota.giveBack(granted - importedCount);
    }
  };
}
