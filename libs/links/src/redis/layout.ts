import { randomBytes } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { LinkId } from '../link-id';
import { ROUTE_FORMAT, type Route } from '../route';

/*
 * Keys fall into groups, each under one hash tag and so on one server. A group's marker holds a generation and a
 * cursor: the time up to which its entries have been checked against the store. When Redis loses writes, the marker
 * rolls back along with the entries. Every value starts with a generation, and counts only while that is the marker's.
 *
 *   marker   <generation><cursor>
 *   entry    <generation><JSON of the route, with its format as the first field; or null>
 *   token    <generation>?<random>, while the entry is being read from the store
 */

export const GROUPS = Array.from({ length: 64 }, (_, group) => group);
export const GENERATION_LENGTH = 8;
export const TOKEN_MARK = '?';
/** An entry that another release wrote in another format is a miss, and is replaced. */
export const ROUTE_START = `{"format":"${ROUTE_FORMAT}",`;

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
  return generation + (route ? ROUTE_START + JSON.stringify(route).slice(1) : 'null');
}

export function isToken(value: string): boolean {
  return value[GENERATION_LENGTH] === TOKEN_MARK;
}

export function routeIn(entry: string): Route | null {
  if (entry.startsWith('null', GENERATION_LENGTH)) return null;
  return JSON.parse(`{${entry.slice(GENERATION_LENGTH + ROUTE_START.length)}`) as Route;
}

/** Whether a value is an entry of this format and of the marker's generation. */
export function isCurrent(
  value: string | null | undefined,
  marker: string | null | undefined,
): value is string {
  if (!value || !marker || !value.startsWith(generationOf(marker))) return false;
  return value.startsWith(ROUTE_START, GENERATION_LENGTH) || value.startsWith('null', GENERATION_LENGTH);
}
