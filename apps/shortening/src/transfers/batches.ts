import type { KeyObject } from 'node:crypto';
import { can, Problem, type AccountCaller } from '@shorthop/contracts';
import { destinationsOf, isForwarding, type Domains, type Link, type LinkId } from '@shorthop/links';
import { letOthersRun } from '@shorthop/platform';
import { LRUCache } from 'lru-cache';
import { eventActorOf } from '../links/link-writer';
import type { Safety } from '../safety/safety';
import { addRestrictions, restrictionsIn, restrictionsToAdd, type Addition } from './added-restrictions';
import { checkChain, shortDestinationsOf, withLinks, type LinkReader } from './chains';
import type { Draft } from './drafts';
import { assignNewCodes } from './new-codes';
import type { Quota } from './quota';
import { quoted, Rejection } from './reading/refusals';
import type { Outcome } from './report';
import { createTakenCodes, type Conflict, type TakenCodes } from './taken-codes';
import { findRises, raiseTotals, type Recount, type TotalsParts } from './totals';

export interface BatchParts extends TotalsParts {
  domains: Domains;
  safety: Safety;
  newCodeKey: KeyObject;
}

export interface BatchSettings {
  account: AccountCaller;
  ownerId: string;
  quota: Quota;
  isDryRun: boolean;
  isOwnExport: boolean;
}

interface Run extends BatchParts, BatchSettings {
  takenCodes: TakenCodes;
  /** The latest accepted links that lead to other short links. A claim does not hold where. */
  chained: LRUCache<LinkId, Link>;
}

interface BatchResult {
  outcomes: Map<Draft, Outcome>;
  raised: number;
  /** False if the cache was not reached. */
  visible: boolean;
}

const MAX_CHAINED_CHARACTERS = 10_000_000;
const CHARACTERS_A_LINK = 500;

export const OVER_QUOTA = new Rejection(
  'over_quota',
  "over the day's limit of imported links; import the file again tomorrow",
);

const CAUSES: Partial<Record<Conflict, string>> = {
  deleted: 'is a link of yours that you deleted; restore it',
  changed: 'is a link of yours that has changed since, and stays as it is',
  purged: 'was a link of yours that has been purged, and a code is never used again',
  path: "is taken: its path, or its part before a slash, leads to another workspace's link",
};

function outcomeOfConflict(conflict: Conflict, { link, wantsNewCode }: Draft): Outcome {
  if (conflict === 'same' || (conflict === 'changed' && wantsNewCode)) return 'unchanged';
  const cause = CAUSES[conflict] ?? 'is taken by another link, here or further up in the file';
  return new Rejection('code_taken', `code ${quoted(link.code)}: ${cause}`);
}

/** Only a row within the quota learns whether its code is free or taken. Otherwise imports could scan for codes at no cost. */
function needsQuota(conflict: Conflict): boolean {
  return conflict === 'none' || conflict === 'another' || conflict === 'path';
}

/** The links as they will be once all that this import has accepted is written. */
function linksToBe({ takenCodes, chained, ownerId }: Run): LinkReader {
  const { get, findByPathKeys } = takenCodes.withClaims(ownerId);
  return {
    findByPathKeys,
    get: async (ids) => (await get(ids)).map((link) => link && (chained.get(link.id) ?? link)),
  };
}

/** Gives other calls their turn first: one chain can take hundreds of reads, and SQLite never yields. */
async function followChain(run: Run, link: Link, links: LinkReader): Promise<Rejection | undefined> {
  await letOthersRun();
  return checkChain(link, links, run.domains, can(run.account, 'importUnchanged', null));
}

async function decide(run: Run, draft: Draft, hasQuota: boolean, isChain: boolean): Promise<Outcome> {
  const { link } = draft;
  const conflict = run.takenCodes.conflictOf(link);
  const { unknownPassword } = draft.source.entry;
  if (unknownPassword && (conflict !== 'same' || draft.wantsNewCode)) return unknownPassword;
  if (!needsQuota(conflict)) return outcomeOfConflict(conflict, draft);
  try {
    await run.safety.checkBlocklists(destinationsOf(link));
    if (isForwarding(link)) (await run.safety.forwardingCheck())(link);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return new Rejection('unsafe_destination', error.message);
  }
  if (!hasQuota) return OVER_QUOTA;
  if (conflict !== 'none') return outcomeOfConflict(conflict, draft);
  if (isChain) {
    const rejection = await followChain(run, link, linksToBe(run));
    if (rejection) return rejection;
    run.chained.set(link.id, link);
  }
  run.takenCodes.claim(link);
  return 'imported';
}

/** Gives the row's clicks to this link if it is the first to stand. Returns the totals for one that is here already. */
function giveClicks({ takenCodes }: Run, { link, source }: Draft, outcome: Outcome): Recount | undefined {
  const stored = outcome === 'imported' ? undefined : takenCodes.storedOf(link);
  // A link that was imported, and then edited or deleted, has the clicks already.
  const hasClicks = stored?.ownerId === link.ownerId && stored.importedClicks > 0;
  if (outcome instanceof Rejection && !hasClicks) return undefined;
  link.importedClicks = source.clicksLeft;
  source.clicksLeft = 0;
  const { importedClicks, usesSpent } = link;
  return outcome === 'unchanged' && stored ? { stored, importedClicks, usesSpent } : undefined;
}

/** For a row whose link is here already, or comes from an earlier row of the batch. That one is changed at once. */
async function restrict(run: Run, draft: Draft, accepted: Draft[]): Promise<Addition[]> {
  if (restrictionsIn(draft).length === 0) return [];
  const stored = run.takenCodes.storedOf(draft.link);
  const here = stored ?? accepted.find(({ link }) => link.id === draft.link.id)?.link;
  if (!here) return [];
  const restrictions = await restrictionsToAdd(run.store, draft, here);
  if (stored) return Object.keys(restrictions).length > 0 ? [{ stored, restrictions }] : [];
  Object.assign(here, restrictions, { usesSpent: Math.max(here.usesSpent, draft.link.usesSpent) });
  return [];
}

/** Stores the accepted links. One that is refused has lost a race, or has a path that is another workspace's. */
async function write(run: Run, accepted: Draft[], outcomes: Map<Draft, Outcome>): Promise<boolean> {
  const { takenCodes } = run;
  const links = accepted.map(({ link }) => link);
  run.safety.importChecks?.schedule(links);
  const { added, visible } = await run.writer.add(links, eventActorOf(run.account, 'import'));
  const refused = accepted.filter((_, index) => !added[index]);
  if (refused.length === 0) return visible;

  await takenCodes.load(refused.map(({ link }) => link));
  await takenCodes.loadPaths(refused.map(({ link }) => link));
  for (const draft of refused)
    outcomes.set(draft, outcomeOfConflict(takenCodes.conflictOf(draft.link), draft));
  takenCodes.endBatch();
  return visible;
}

async function importBatch(run: Run, drafts: Draft[]): Promise<BatchResult> {
  const { takenCodes, quota, isDryRun } = run;
  const links = drafts.map(({ link }) => link);
  const withoutCode = drafts.filter(({ wantsNewCode }) => wantsNewCode).map(({ link }) => link);
  await assignNewCodes(withoutCode, takenCodes, run.newCodeKey);
  await takenCodes.load(links);
  const chains = new Set(links.filter((link) => shortDestinationsOf(link, run.domains).length > 0));
  // The write would refuse a taken path too, but only after other links have counted on it for a target or for clicks.
  if (isDryRun || chains.size > 0 || drafts.some(({ source }) => source.entry.addresses.length > 1)) {
    await takenCodes.loadPaths(links);
  }

  const outcomes = new Map<Draft, Outcome>();
  const accepted: Draft[] = [];
  const recounts: Recount[] = [];
  const additions: Addition[] = [];
  const granted = await quota.take(links.filter((link) => needsQuota(takenCodes.conflictOf(link))).length);
  let importedCount = 0;
  try {
    for (const draft of drafts) {
      const outcome = await decide(run, draft, accepted.length < granted, chains.has(draft.link));
      outcomes.set(draft, outcome);
      if (outcome === 'imported') accepted.push(draft);
      if (outcome === 'unchanged') additions.push(...(await restrict(run, draft, accepted)));
      const recount = giveClicks(run, draft, outcome);
      if (recount) recounts.push(recount);
    }
    takenCodes.endBatch();
    const rising = await findRises(recounts, run.isOwnExport, run);
    const areRaisesVisible = isDryRun || (await raiseTotals(rising, run));
    // After the totals, so that a visit limit starts with its uses spent.
    const areAdditionsVisible = isDryRun || (await addRestrictions(additions, run.account, run));
    const areLinksVisible = isDryRun || accepted.length === 0 || (await write(run, accepted, outcomes));
    importedCount = accepted.filter((draft) => outcomes.get(draft) === 'imported').length;
    return {
      outcomes,
      raised: rising.length,
      visible: areRaisesVisible && areAdditionsVisible && areLinksVisible,
    };
  } finally {
    await quota.giveBack(granted - importedCount);
  }
}

/** Links that wait for each other's codes never go in. This tells a loop of them from one whose target is missing. */
async function findLoops(run: Run, drafts: Draft[], signal: AbortSignal): Promise<Map<Draft, Rejection>> {
  const links = withLinks(
    linksToBe(run),
    drafts.map(({ link }) => link),
  );
  const loops = new Map<Draft, Rejection>();
  for (const draft of drafts) {
    signal.throwIfAborted();
    const rejection = await followChain(run, draft.link, links);
    if (rejection?.kind === 'loop') loops.set(draft, rejection);
  }
  return loops;
}

export type BatchImporter = ReturnType<typeof createBatchImporter>;

/** A dry run takes every step but the write, so it reports what a real run would. */
export function createBatchImporter(parts: BatchParts, settings: BatchSettings) {
  const run: Run = {
    ...parts,
    ...settings,
    takenCodes: createTakenCodes(parts.store, settings.isDryRun),
    chained: new LRUCache({
      maxSize: MAX_CHAINED_CHARACTERS,
      sizeCalculation: (link) => CHARACTERS_A_LINK + destinationsOf(link).join().length,
    }),
  };
  return {
    importBatch: (drafts: Draft[]) => importBatch(run, drafts),
    findLoops: (drafts: Draft[], signal: AbortSignal) => findLoops(run, drafts, signal),
  };
}
