import {
  FILTER_NAMES,
  fieldProblem,
  MAX_QUERY_LINKS,
  workspaceFor,
  type AccountCaller,
  type Actor,
  type AnalyticsService,
  type ClickFilters,
  type ClickQuery,
  type FilterName,
  type LinkRef,
  type StatisticsRange,
} from '@shorthop/contracts';
import { domainNamed, type LinkFilter, type LinkStore } from '@shorthop/links';
import { allIds, tooManyLinks } from '../links/all-ids';
import type { LinkContext } from '../links/context';
import { findLink } from '../links/find-link';
import type { QueryQueue } from './query-queue';

export interface StatisticsContext extends LinkContext {
  analytics: AnalyticsService;
  queue: QueryQueue;
}

/** The clicks that a call asks about, and that its caller may see. */
export type Scope = Omit<ClickQuery, 'queryId'>;

type OneOrMany = string | string[] | undefined;
type SelectionQuery = StatisticsRange & Partial<Record<FilterName, OneOrMany>>;
type WorkspaceQuery = SelectionQuery & { workspace?: string; tag?: OneOrMany; domain?: string };

/** An empty value, as a blank field of a form sends, counts as none. */
const namesIn = (given: OneOrMany): string[] => [given ?? []].flat().filter(Boolean);

function rangeAndFilters(query: SelectionQuery): Pick<Scope, 'range' | 'filters'> {
  const { from, to, interval, tz } = query;
  const filters: ClickFilters = {};
  for (const filter of FILTER_NAMES) {
    const names = namesIn(query[filter]);
    if (names.length > 0) filters[filter] = names;
  }
  filters.country &&= filters.country.map((code) => (code.length === 2 ? code.toUpperCase() : code));
  return { range: { from, to, interval, tz }, filters };
}

async function taggedIds(store: LinkStore, filter: LinkFilter): Promise<string[]> {
  const ids: string[] = [];
  for await (const links of allIds(store, filter)) {
    if (ids.push(...links.map(({ id }) => id)) > MAX_QUERY_LINKS) throw tooManyLinks();
  }
  return ids;
}

/** Anyone can make an anonymous link and send it to one person, so its token must not tell where that person is. */
export const maySeeCities = (actor: Actor): boolean => actor.kind === 'account';

export async function linkScope(
  context: StatisticsContext,
  actor: Actor,
  ref: LinkRef,
  query: SelectionQuery,
): Promise<Scope> {
  const link = await findLink(context, actor, 'readStatistics', ref);
  const scope = { ...rangeAndFilters(query), linkIds: [link.id] };
  if (scope.filters.city && !maySeeCities(actor)) {
    throw fieldProblem('forbidden', 'city', 'needs an account; a management token sees no cities');
  }
  return scope;
}

export async function workspaceScope(
  { store, domains, clock, queue }: StatisticsContext,
  actor: AccountCaller,
  query: WorkspaceQuery,
): Promise<Scope> {
  const workspaceId = workspaceFor(actor, 'listStatistics', query.workspace);
  const domain = query.domain ? domainNamed(query.domain, domains) : undefined;
  const tags = namesIn(query.tag);
  // A deleted link keeps its figures until it is purged.
  const filter: LinkFilter = { ownerId: workspaceId, status: 'any', now: clock(), domain, tags };
  const linkIds = tags.length === 0 ? undefined : await queue(() => taggedIds(store, filter));
  return { ...rangeAndFilters(query), workspaceId, domain, linkIds };
}
