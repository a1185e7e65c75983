import { randomBytes } from 'node:crypto';
import { fieldProblem } from '@shorthop/contracts';
import type { PageRequest } from '@shorthop/links';

const ABOVE_EVERY_ID = '~';
let sequence = 0;

function nextSuffix(): string {
  return (sequence++).toString(36).padStart(6, '0') + randomBytes(4).toString('hex');
}

/** An id that sorts by time, so that it serves as a cursor too. */
export function timedId(at: number, suffix = nextSuffix()): string {
  return `${at.toString(36).padStart(9, '0')}-${suffix}`;
}

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** Newest first. */
export async function pageOf<Timed extends { id: string }>(
  read: (before: string, limit: number) => Promise<Timed[]>,
  { cursor, limit }: PageRequest,
): Promise<Page<Timed>> {
  if (cursor !== undefined && !/^[\da-z]{9}-\S+$/.test(cursor)) {
    throw fieldProblem('invalid_request', 'cursor', 'must be the next_cursor of an earlier page, unchanged');
  }
  const found = await read(cursor ?? ABOVE_EVERY_ID, limit + 1);
  const items = found.slice(0, limit);
  return { items, nextCursor: found.length > limit ? (items.at(-1)?.id ?? null) : null };
}
