import { fieldProblem } from '@shorthop/contracts';
import type { z } from 'zod';
import { destinationsOf, statusOf, type Link } from './link';
import type { LinkQuery } from './link-store';

export const MAX_REUSABLE = 5;

/** Through upper case, so that `ß` meets `SS`; a final sigma depends on where a text happens to be cut. */
export function foldText(text: string): string {
  return text.normalize('NFKC').toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ');
}

/** What a search looks through, one field a line, so that no term matches across two. */
export function searchTextOf(link: Link): string {
  return foldText([link.code, link.longUrl ?? '', link.title ?? '', ...link.tags].join('\n'));
}

/** Each host that the link leads to, with every domain above it. */
export function hostsOf(link: Link): string[] {
  const hosts = new Set<string>();
  for (const destination of destinationsOf(link)) {
    const labels = URL.parse(destination)?.hostname.split('.').filter(Boolean) ?? [];
    // No name that resolves is longer, and a made-up one must not swell the index.
    let host = '';
    while (labels.length > 0 && host.length < 253) {
      host = `${labels.pop() ?? ''}${host && '.'}${host}`;
      hosts.add(host);
    }
  }
  return [...hosts];
}

export function matcherFor({ ownerId, status, now, longUrl, tag, text }: LinkQuery): (link: Link) => boolean {
  const term = foldText(text ?? '');
  return (link) =>
    link.ownerId === ownerId &&
    link.purgedAt === null &&
    (status === 'any' || (status === 'kept' ? link.deletedAt === null : statusOf(link, now) === status)) &&
    (longUrl === undefined || link.longUrl === longUrl) &&
    (tag === undefined || link.tags.includes(tag)) &&
    (term === '' || searchTextOf(link).includes(term));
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
