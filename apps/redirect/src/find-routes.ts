import type { Visit } from '@shorthop/contracts';
import { aliasId, exactId, type LinkId, type Route, type RouteCache } from '@shorthop/links';

/** `unknown`: no link has this code. `uncached`: only the store can say. */
export type RouteResult = { kind: 'found'; route: Route } | { kind: 'unknown' } | { kind: 'uncached' };

const UNKNOWN: RouteResult = { kind: 'unknown' };
export const UNCACHED: RouteResult = { kind: 'uncached' };

function resultOf(route: Route | null | undefined): RouteResult {
  if (route === undefined) return UNCACHED;
  return route === null ? UNKNOWN : { kind: 'found', route };
}

export function idOfRoute(domain: string, route: Route): LinkId {
  return route.isAlias ? aliasId(domain, route.code) : exactId(domain, route.code);
}

/** Tries each exact code, and only for those that are unknown a folded alias: most visits cost one read. */
export async function findRoutes(
  visits: Visit[],
  source: Pick<RouteCache, 'routes'>,
): Promise<RouteResult[]> {
  const results = (await source.routes(visits.map(({ domain, code }) => exactId(domain, code)))).map(
    resultOf,
  );
  if (!results.includes(UNKNOWN)) return results;

  const folded = visits.flatMap(({ domain, code }, index) => {
    if (results[index] !== UNKNOWN) return [];
    const id = aliasId(domain, code);
    return id === exactId(domain, code) ? [] : [{ id, index }];
  });
  if (folded.length === 0) return results;

  const aliases = await source.routes(folded.map(({ id }) => id));
  folded.forEach(({ index }, position) => {
    const alias = aliases[position];
    results[index] = alias && !alias.isAlias ? UNKNOWN : resultOf(alias);
  });
  return results;
}

/** The exact ids that held nothing, of the visits that went on to find an alias: `Menu` for the alias `menu`. */
export function spellingsOfAliases(visits: Visit[], results: RouteResult[]): LinkId[] {
  return visits.flatMap(({ domain, code }, index) => {
    const result = results[index];
    const id = exactId(domain, code);
    return result?.kind === 'found' && idOfRoute(domain, result.route) !== id ? [id] : [];
  });
}
