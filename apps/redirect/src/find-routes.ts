import type { Visit } from '@shorthop/contracts';
import { aliasId, exactId, type LinkId, type Route, type RouteCache } from '@shorthop/links';

/** Null if the code is unknown, undefined if that is not known yet. */
export type Finding = Route | null | undefined;

export function idOfRoute(domain: string, route: Route): LinkId {
  return route.isAlias ? aliasId(domain, route.code) : exactId(domain, route.code);
}

/** Tries each exact code, and only for those that are unknown a folded alias: most visits cost one read. */
export async function findRoutes(visits: Visit[], source: Pick<RouteCache, 'routes'>): Promise<Finding[]> {
  const findings = await source.routes(visits.map(({ domain, code }) => exactId(domain, code)));
  if (!findings.includes(null)) return findings;

  const folded = visits.flatMap(({ domain, code }, index) => {
    if (findings[index] !== null) return [];
    const id = aliasId(domain, code);
    return id === exactId(domain, code) ? [] : [{ id, index }];
  });
  if (folded.length === 0) return findings;

  const aliases = await source.routes(folded.map(({ id }) => id));
  folded.forEach(({ index }, position) => {
    const alias = aliases[position];
    findings[index] = alias && !alias.isAlias ? null : alias;
  });
  return findings;
}

/** The exact ids that held nothing, of the visits that went on to find an alias. */
export function spellingsOfAliases(visits: Visit[], findings: Finding[]): LinkId[] {
  return visits.flatMap(({ domain, code }, index) => {
    const route = findings[index];
    const id = exactId(domain, code);
    return route && idOfRoute(domain, route) !== id ? [id] : [];
  });
}
