import type { KeyObject } from 'node:crypto';
import type { Actor } from '@shorthop/contracts';
import { destinationsOf, type LinkStore } from '@shorthop/links';
import { eventActorOf, type LinkWriter } from '../links/link-writer';
import type { Safety } from '../safety/safety';
import { asRejection, type Draft } from './drafts';
import { assignNewCodes } from './new-codes';
import { createTakenCodes, type Conflict } from './taken-codes';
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

const CAUSES: Partial<Record<Conflict, string>> = {
  deleted: 'is a link of yours that you deleted; restore it',
  changed: 'is a link of yours that has changed since, and stays as it is',
  purged: 'was a link of yours that has been purged, and a code is never used again',
};

function outcomeOfConflict(conflict: Conflict, { link, wantsNewCode }: Draft): Outcome {
  if (conflict === 'same' || (conflict === 'changed' && wantsNewCode)) return 'unchanged';
  const cause = CAUSES[conflict] ?? 'is taken by another link, here or further up in the file';
  return new Rejection(`code ${quoted(link.code)}: ${cause}`);
}

/** Only a row within the quota learns whether its code is free or taken. Otherwise imports could scan for codes at no cost. */
function needsQuota(conflict: Conflict): boolean {
  return conflict === 'none' || conflict === 'another';
}

/** A dry run takes every step but the write, so it reports what a real run would. */
export function createBatchImporter(
  parts: BatchParts,
  actor: Actor,
  quota: Quota,
  isDryRun: boolean,
): BatchImporter {
  const { store, writer, safety, newCodeKey } = parts;
  const takenCodes = createTakenCodes(store, isDryRun);

  async function decide(draft: Draft, hasQuota: boolean): Promise<Outcome> {
    const { link } = draft;
    const conflict = takenCodes.conflictOf(link);
    if (!needsQuota(conflict)) return outcomeOfConflict(conflict, draft);
    try {
      await safety.checkBlocklists(destinationsOf(link));
    } catch (error) {
      return asRejection(error);
    }
    if (!hasQuota) return OVER_QUOTA;
    if (conflict === 'another') return outcomeOfConflict(conflict, draft);
    takenCodes.claim(link);
    return 'imported';
  }

  /** Another call took these codes between our read and our write. */
  async function recordLostRaces(drafts: Draft[], outcomes: Map<Draft, Outcome>): Promise<void> {
    await takenCodes.load(drafts.map(({ link }) => link));
    for (const draft of drafts)
      outcomes.set(draft, outcomeOfConflict(takenCodes.conflictOf(draft.link), draft));
    takenCodes.endBatch();
  }

  return async (drafts) => {
    const withoutCode = drafts.filter(({ wantsNewCode }) => wantsNewCode).map(({ link }) => link);
    await assignNewCodes(withoutCode, takenCodes, newCodeKey);
    await takenCodes.load(drafts.map(({ link }) => link));

    const outcomes = new Map<Draft, Outcome>();
    const granted = await quota.take(
      drafts.filter(({ link }) => needsQuota(takenCodes.conflictOf(link))).length,
    );
    let importedCount = 0;
    try {
      const accepted: Draft[] = [];
      for (const draft of drafts) {
        const outcome = await decide(draft, accepted.length < granted);
        outcomes.set(draft, outcome);
        if (outcome === 'imported') accepted.push(draft);
      }
      takenCodes.endBatch();
      if (isDryRun || accepted.length === 0) {
        importedCount = accepted.length;
        return { outcomes, visible: true };
      }
      safety.importChecks?.schedule(accepted.map(({ link }) => link));
      const { added, visible } = await writer.add(
        accepted.map(({ link }) => link),
        eventActorOf(actor, 'import'),
      );
      const lostRaces = accepted.filter((_, index) => !added[index]);
      importedCount = accepted.length - lostRaces.length;
      await recordLostRaces(lostRaces, outcomes);
      return { outcomes, visible };
    } finally {
      await quota.giveBack(granted - importedCount);
    }
  };
}
