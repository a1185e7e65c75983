import { fieldProblem } from '@shorthop/contracts';
import type { z } from 'zod';

/** One link can take 500 KB and one event twice that, so a count alone does not bound a page's memory. */
const MAX_PAGE_BYTES = 4 * 1024 * 1024;

export interface Page<Item> {
  items: Item[];
  hasMore: boolean;
}

/** Fills a page up to `limit` items or its size in bytes. `add` refuses the first item that does not fit. */
export function startPage<Item>(limit: number): {
  page: Page<Item>;
  add: (item: Item, bytes: number) => boolean;
} {
  const page: Page<Item> = { items: [], hasMore: false };
  let usedBytes = 0;
  function add(item: Item, bytes: number): boolean {
    page.hasMore = page.items.length >= limit || usedBytes >= MAX_PAGE_BYTES;
    if (!page.hasMore) page.items.push(item);
    usedBytes += bytes;
    return !page.hasMore;
  }
  return { page, add };
}

export function encodeCursor(position: unknown): string {
  return Buffer.from(JSON.stringify(position)).toString('base64url');
}

export function decodeCursor<Position>(cursor: string, schema: z.ZodType<Position>): Position {
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw fieldProblem('invalid_request', 'cursor', 'must be the next_cursor of an earlier page, unchanged');
  }
}
