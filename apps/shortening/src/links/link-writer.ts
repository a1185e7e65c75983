import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Change } from '@shorthop/contracts';
import {
  candidateIds,
  type Link,
  type LinkCache,
  type LinkReplacement,
  type LinkStore,
} from '@shorthop/links';
import { UnavailableError, type Clock } from '@shorthop/platform';
import { scheduleOf } from '../expiry/schedule';
import { changeBetween } from './history';

/** Who makes a change, for the history. Null for bookkeeping, which makes no new version. */
export type Author = { by: string | null; action: Change['action'] } | null;

/** The fields to set. It runs again on the newer state if another write comes first, and may throw to refuse. */
export type Revision = (current: Link) => Partial<Link>;

export interface Written {
  link: Link;
  changed: boolean;
  visible: boolean;
}

/** `visible` is false when the cache was not reached, so visits may see the old state for a moment: answer 202. */
export interface LinkWriter {
  /** For each link, false if its code is taken or would hide another link. */
  add(links: Link[]): Promise<{ added: boolean[]; visible: boolean }>;
  change(link: Link, author: Author, revise: Revision): Promise<Written>;
  changeAll(links: Link[], author: Author, revise: Revision): Promise<{ links: Link[]; visible: boolean }>;
}

const RETRY_PAUSES_MS = [50, 250, 750];
/** No attempt starts later than this, so that a write lands within the window that cache repair looks back on. */
const RETRY_WINDOW_MS = 3000;
const MAX_LOST_RACES = 100;

async function withRetries<T>(write: () => Promise<T>): Promise<T> {
  const startedAt = performance.now();
  for (const pauseMs of RETRY_PAUSES_MS) {
    try {
      return await write();
    } catch (error) {
      const isTooLate = performance.now() + pauseMs - startedAt > RETRY_WINDOW_MS;
      if (isTooLate || !(error instanceof UnavailableError)) throw error;
      await sleep(pauseMs);
    }
  }
  return write();
}

/** The one way to write a link: store first, then cache. */
export function createLinkWriter(store: LinkStore, cache: LinkCache, clock: Clock): LinkWriter {
  const newWriteId = (): string => randomBytes(9).toString('base64url');

  function stamp(link: Link, previous: Link | null, writeId: string): Link {
    const writtenAt = clock();
    return { ...link, ...scheduleOf(link, previous, writtenAt), writeId, writtenAt };
  }

  /** An alias and an exact code are stored under different ids, yet one spelling can reach both. */
  async function withoutHiders(links: Link[]): Promise<Link[]> {
    const rivalIdOf = (link: Link): string[] =>
      candidateIds(link.domain, link.code).filter((id) => id !== link.id);
    const rivalIds = links.flatMap(rivalIdOf);
    const stored = rivalIds.length === 0 ? [] : await store.get(rivalIds);
    const taken = new Map(stored.flatMap((link) => (link ? [[link.id, link]] : [])));
    return links.filter((link) => {
      const hides = rivalIdOf(link).some((id) => taken.has(id) && (link.isAlias || taken.get(id)?.isAlias));
      if (!hides && !taken.has(link.id)) taken.set(link.id, link);
      return !hides;
    });
  }

  async function add(links: Link[]): ReturnType<LinkWriter['add']> {
    const free = await withoutHiders(links);
    const batchId = newWriteId();
    const stamped = free.map((link, index) => stamp(link, null, batchId + index.toString(36)));
    const inserted = await withRetries(() => store.insert(stamped));
    const added = new Set(free.filter((_, index) => inserted[index]));
    // A visit may have left the code in the cache as unknown.
    const visible = added.size === 0 || (await cache.forget([...added].map(({ id }) => id)));
    return { added: links.map((link) => added.has(link)), visible };
  }

  function replacementOf(current: Link, author: Author, revise: Revision): LinkReplacement[] {
    const revised = { ...current, ...revise(current) };
    if (isDeepStrictEqual(revised, current)) return [];
    const version = author && { version: current.version + 1, updatedAt: clock(), updatedBy: author.by };
    const link = stamp({ ...revised, ...version }, current, newWriteId());
    return [
      { link, replaces: current.writeId, change: author && changeBetween(current, link, author.action) },
    ];
  }

  async function changeAll(
    links: Link[],
    author: Author,
    revise: Revision,
  ): ReturnType<LinkWriter['changeAll']> {
    const latest = new Map(links.map((link) => [link.id, link]));
    for (let waiting = links, races = 0; waiting.length > 0; races++) {
      if (races > MAX_LOST_RACES) throw new UnavailableError('a link that keeps changing');
      const replacements = waiting.flatMap((link) => replacementOf(link, author, revise));
      if (replacements.length === 0) break;
      const won = await withRetries(() => store.replace(replacements));
      const lostIds = replacements.filter((_, index) => !won[index]).map(({ link }) => link.id);
      waiting = lostIds.length === 0 ? [] : (await store.get(lostIds)).filter((link) => link !== null);
      for (const link of [...replacements.map(({ link }) => link), ...waiting]) latest.set(link.id, link);
    }
    // Also when nothing changed: this may be the retry of a write that never reached the cache.
    const visible = links.length === 0 || (await cache.forget([...latest.keys()]));
    return { links: [...latest.values()], visible };
  }

  return {
    add,
    changeAll,
    async change(link, author, revise) {
      const { links, visible } = await changeAll([link], author, revise);
      return { link: links[0] as Link, changed: links[0]?.version !== link.version, visible };
    },
  };
}
