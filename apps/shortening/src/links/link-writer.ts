import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Change } from '@shorthop/contracts';
import {
  eventBetween,
  impliedActor,
  type EventActor,
  type Link,
  type LinkCache,
  type LinkReplacement,
  type LinkStore,
} from '@shorthop/links';
import { UnavailableError, type Clock } from '@shorthop/platform';
import pLimit from 'p-limit';
import { scheduleOf } from './schedule';

/** Who makes a change, for the history. Null for bookkeeping, which makes no new version. */
type Author = { by: string | null; action: Change['action']; actor?: EventActor } | null;

/** The fields to set. It runs again on the newer state if another write comes first, and may throw to refuse. */
export type Revision = (current: Link) => Partial<Link>;

export interface Written {
  link: Link;
  changed: boolean;
  /** False when the cache was not reached, so visits may see the old state for a moment: answer 202. */
  visible: boolean;
}

/** The one way to write a link: to the store first, and then its cache entry is dropped. */
export interface LinkWriter {
  /** `added` is false for a link whose code is taken. */
  add(links: Link[]): Promise<{ added: boolean[]; visible: boolean }>;
  change(link: Link, author: Author, revise: Revision): Promise<Written>;
  changeAll(links: Link[], author: Author, revise: Revision): Promise<{ links: Link[]; visible: boolean }>;
  /** For the retry of a write that was stored, but may not have reached the cache. */
  uncache(links: Link[]): Promise<boolean>;
}

interface WriterParts {
  store: LinkStore;
  cache: LinkCache;
  clock: Clock;
}

const RETRY_PAUSES_MS = [50, 250, 750];
/** Cache repair finds a write only if it lands within 10 s of its `writtenAt`, so no attempt starts later than this. */
const RETRY_WINDOW_MS = 3000;
/** For the same reason, many links are stamped and written in batches that the store takes in one round trip. */
const LINKS_A_BATCH = 16;
const BATCHES_AT_ONCE = 4;
const MAX_CONFLICTS = 100;

function stamp({ clock }: WriterParts, link: Link, previous: Link | null, writeId = newWriteId()): Link {
  const writtenAt = clock();
  return { ...link, ...scheduleOf(link, previous, writtenAt), writeId, writtenAt };
}

function newWriteId(): string {
  return randomBytes(9).toString('base64url');
}

async function withRetries(write: () => Promise<boolean[]>): Promise<boolean[]> {
  const startedAt = performance.now();
  for (let attempt = 0; ; attempt++) {
    try {
      return await write();
    } catch (error) {
      const pauseMs = RETRY_PAUSES_MS[attempt] ?? Infinity;
      if (!(error instanceof UnavailableError) || performance.now() + pauseMs - startedAt > RETRY_WINDOW_MS)
        throw error;
      await sleep(pauseMs);
    }
  }
}

async function uncache({ cache }: WriterParts, links: Link[]): Promise<boolean> {
  return links.length === 0 || cache.forget(links.map(({ id }) => id));
}

async function add(parts: WriterParts, links: Link[]): ReturnType<LinkWriter['add']> {
  const batchId = newWriteId();
  const stamped = links.map((link, index) => stamp(parts, link, null, batchId + index.toString(36)));
  const stored = await withRetries(() => parts.store.insert(stamped));
  // A visit may have left the code in the cache as unknown.
  return {
    added: stored,
    visible: await uncache(
      parts,
      links.filter((_, index) => stored[index]),
    ),
  };
}

function replacementOf(
  parts: WriterParts,
  current: Link,
  author: Author,
  revise: Revision,
): LinkReplacement[] {
  const revised = { ...current, ...revise(current) };
  if (isDeepStrictEqual(revised, current)) return [];
  const version = author && { version: current.version + 1, updatedAt: parts.clock(), updatedBy: author.by };
  const link = stamp(parts, { ...revised, ...version }, current);
  const event = author && eventBetween(current, link, author.action, author.actor ?? impliedActor(author));
  return [{ link, replaces: current.writeId, event }];
}

/** Compare-and-set: revises and writes each link until no other write has come in between. */
async function storeRevised(
  parts: WriterParts,
  links: Link[],
  author: Author,
  revise: Revision,
): Promise<Omit<Written, 'visible'>[]> {
  const results = new Map<string, Omit<Written, 'visible'>>();
  for (let waiting = links, conflicts = 0; waiting.length > 0; conflicts++) {
    if (conflicts > MAX_CONFLICTS) throw new UnavailableError('a link that keeps changing');
    for (const link of waiting) results.set(link.id, { link, changed: false });
    const replacements = waiting.flatMap((link) => replacementOf(parts, link, author, revise));
    if (replacements.length === 0) break;

    const stored = await withRetries(() => parts.store.replace(replacements));
    const conflictIds: string[] = [];
    for (const [index, { link }] of replacements.entries()) {
      if (stored[index]) results.set(link.id, { link, changed: true });
      else conflictIds.push(link.id);
    }
    waiting =
      conflictIds.length === 0 ? [] : (await parts.store.get(conflictIds)).filter((link) => link !== null);
  }
  return [...results.values()];
}

async function changeBatch(
  parts: WriterParts,
  links: Link[],
  author: Author,
  revise: Revision,
): Promise<Written[]> {
  const results = await storeRevised(parts, links, author, revise).catch(async (error: unknown) => {
    // Some of the links may have been stored before the failure.
    await uncache(parts, links);
    throw error;
  });
  // Also when nothing changed: this may be the retry of a write that never reached the cache.
  const visible = await uncache(parts, links);
  return results.map((result) => ({ ...result, visible }));
}

async function changeAll(
  parts: WriterParts,
  links: Link[],
  author: Author,
  revise: Revision,
): ReturnType<LinkWriter['changeAll']> {
  const batches = Array.from({ length: Math.ceil(links.length / LINKS_A_BATCH) }, (_, index) =>
    links.slice(index * LINKS_A_BATCH, (index + 1) * LINKS_A_BATCH),
  );
  const queue = pLimit(BATCHES_AT_ONCE);
  const written = await queue
    .map(batches, (batch) => changeBatch(parts, batch, author, revise))
    .finally(queue.clearQueue);
  return {
    links: written.flat().map(({ link }) => link),
    visible: written.flat().every(({ visible }) => visible),
  };
}

export function createLinkWriter(store: LinkStore, cache: LinkCache, clock: Clock): LinkWriter {
  const parts = { store, cache, clock };
  return {
    add: (links) => add(parts, links),
    change: async (link, author, revise) => (await changeBatch(parts, [link], author, revise))[0] as Written,
    changeAll: (links, author, revise) => changeAll(parts, links, author, revise),
    uncache: (links) => uncache(parts, links),
  };
}
