import { randomBytes } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { LinkId } from '../link-id';
import type { Route } from '../route';

/*
 * Keys fall into groups, each under one hash tag and so on one server. A group's marker holds a generation and a
 * cursor: the time up to which its entries have been checked against the store. When Redis loses writes, the marker
 * rolls back along with the entries. Every value starts with a generation, and counts only while that is the marker's.
 *
 *   marker   <generation><cursor>
 *   entry    <generation><JSON of the route, or null>
 *   token    <generation>?<random>, while the entry is being read from the store
 */

export const GROUPS = Array.from({ length: 64 }, (_, group) => group);
export const GENERATION_LENGTH = 8;
export const TOKEN_MARK = '?';

export function groupOf(id: LinkId): number {
  return crc32(id) % GROUPS.length;
}

export function markerKey(group: number): string {
  return `links:{${group}}`;
}

export function entryKey(id: LinkId, group = groupOf(id)): string {
  return `links:{${group}}:${id}`;
}

export function randomTag(): string {
  return randomBytes((GENERATION_LENGTH * 6) / 8).toString('base64url');
}

export function markerOf(generation: string, cursor: number): string {
  return generation + String(cursor);
}

export function generationOf(value: string): string {
  return value.slice(0, GENERATION_LENGTH);
}

export function cursorOf(marker: string): number {
  return Number(marker.slice(GENERATION_LENGTH));
}

export function entryOf(generation: string, route: Route | null): string {
  return generation + JSON.stringify(route);
}

export function isToken(value: string): boolean {
  return value[GENERATION_LENGTH] === TOKEN_MARK;
}

export function routeIn(entry: string): Route | null {
  return JSON.parse(entry.slice(GENERATION_LENGTH)) as Route | null;
}

/** Whether a value is an entry of the marker's generation. */
export function isCurrent(
  value: string | null | undefined,
  marker: string | null | undefined,
): value is string {
  return !!value && !!marker && !isToken(value) && value.startsWith(generationOf(marker));
}
