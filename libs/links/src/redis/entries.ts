import { DAY_MS, SECOND_MS, type Clock } from '@shorthop/platform';
import type { Redis } from '@shorthop/platform/redis';
import type { LinkId } from '../link-id';
import type { Route } from '../route';
import {
  entryKey,
  entryOf,
  generationOf,
  groupOf,
  isCurrent,
  isToken,
  markerKey,
  markerOf,
  randomTag,
  routeIn,
  TOKEN_MARK,
} from './layout';
import { partition, type Reach } from './reach';
import { CLAIM, FILL, PROLONG } from './scripts';

export type Routes = Map<LinkId, Route | null>;

interface Claim {
  cached: Routes;
  /** For the ids that are not cached, unless Redis is away. */
  tokens: Map<LinkId, string>;
}

/** None of these fails: a part of Redis that is away just holds nothing. */
export interface Entries {
  read(ids: Set<LinkId>): Promise<Routes>;
  /** Call before reading the store. */
  claim(ids: Set<LinkId>): Promise<Claim>;
  fill(tokens: Claim['tokens'], routes: Routes): Promise<void>;
  prolong(ids: Set<LinkId>): Promise<void>;
}

const LINK_LIFE_MS = DAY_MS;
const UNKNOWN_LIFE_MS = 30 * SECOND_MS;
const TOKEN_LIFE_MS = 30 * SECOND_MS;

export function createEntries(redis: Redis, reach: Reach, clock: Clock): Entries {
  const { client } = redis;

  async function inParts(
    ids: Iterable<LinkId>,
    command: (members: LinkId[]) => Promise<void>,
  ): Promise<void> {
    const parts = partition(redis, ids).filter(([, members]) => members.length > 0);
    await Promise.all(parts.map(([part, members]) => reach.attempt(part, () => command(members))));
  }

  return {
    async read(ids) {
      const routes: Routes = new Map();
      await inParts(ids, async (members) => {
        const groups = members.map(groupOf);
        const marked = [...new Set(groups)];
        const keys = members.map((id, index) => entryKey(id, groups[index]));
        const values = await client.mget(keys.concat(marked.map(markerKey)));
        const markers = new Map(marked.map((group, index) => [group, values[keys.length + index]]));
        members.forEach((id, index) => {
          const value = values[index];
          if (isCurrent(value, markers.get(groups[index] as number))) routes.set(id, routeIn(value));
        });
      });
      return routes;
    },

    async claim(ids) {
      const values: [LinkId, string][] = [];
      await inParts(ids, async (members) => {
        const keys = members.flatMap((id) => [markerKey(groupOf(id)), entryKey(id)]);
        const args = [markerOf(randomTag(), clock()), TOKEN_MARK + randomTag(), TOKEN_LIFE_MS];
        const reply = (await client.eval(CLAIM, keys.length, ...keys, ...args)) as string[];
        members.forEach((id, index) => values.push([id, reply[index] as string]));
      });
      // Built only now: a token that arrives after its deadline may be newer than the read that follows.
      return {
        cached: new Map(
          values.filter(([, value]) => !isToken(value)).map(([id, value]) => [id, routeIn(value)]),
        ),
        tokens: new Map(values.filter(([, value]) => isToken(value))),
      };
    },

    fill: (tokens, routes) =>
      inParts(tokens.keys(), async (members) => {
        const args = members.flatMap((id) => {
          const token = tokens.get(id) as string;
          const route = routes.get(id) ?? null;
          return [token, entryOf(generationOf(token), route), route ? LINK_LIFE_MS : UNKNOWN_LIFE_MS];
        });
        await client.eval(FILL, members.length, ...members.map((id) => entryKey(id)), ...args);
      }),

    prolong: (ids) =>
      inParts(ids, async (members) => {
        await client.eval(PROLONG, members.length, ...members.map((id) => entryKey(id)), LINK_LIFE_MS);
      }),
  };
}
