import { isBlocked, type Link } from '../../link';
import { searchTextOf } from '../../link-queries';

/** A link's line in the catalogue: enough to tell whether a listing could want it. */
export interface Entry {
  position: number;
  /** One of `STATE`. */
  state: number;
  endsAt: number;
  text: string;
}

/** Bits, so that one number says which states a sheet holds or a listing wants. */
export const STATE = { open: 1, blocked: 2, deleted: 4 };
export const NEVER = Number.MAX_SAFE_INTEGER;

/** How an entry's text holds a tag exactly. No text of a link has a control character. */
export const markTag = (tag: string): string => `\v${tag}\v`;

/** Null for a link that no listing shows. */
export function entryOf(position: number, link: Link): Entry | null {
  if (link.ownerId === null || link.purgedAt !== null) return null;
  return {
    position,
    state: link.deletedAt !== null ? STATE.deleted : isBlocked(link) ? STATE.blocked : STATE.open,
    endsAt: link.expiresAt ?? NEVER,
    text: (searchTextOf(link) + link.tags.map(markTag).join('')).replaceAll('\n', '\t'),
  };
}

export const FACT_BYTES = 17;

export function encodeEntries(entries: Entry[]): { facts: Buffer; texts: string } {
  const facts = Buffer.allocUnsafe(entries.length * FACT_BYTES);
  entries.forEach(({ position, endsAt, state }, index) => {
    facts.writeDoubleLE(position, index * FACT_BYTES);
    facts.writeDoubleLE(endsAt, index * FACT_BYTES + 8);
    facts.writeUInt8(state, index * FACT_BYTES + 16);
  });
  return { facts, texts: entries.map(({ text }) => text).join('\n') };
}

export function decodeEntries({ facts, texts }: { facts: Buffer; texts: string }): Entry[] {
  return texts.split('\n').map((text, index) => ({
    position: facts.readDoubleLE(index * FACT_BYTES),
    endsAt: facts.readDoubleLE(index * FACT_BYTES + 8),
    state: facts.readUInt8(index * FACT_BYTES + 16),
    text,
  }));
}
