import type { Link } from './link';

/** `domain/key`: unique for ever, and the shard key. The default domain is the empty string. */
export type LinkId = string;

export function foldCode(code: string): string {
  return code.normalize('NFKC').toLowerCase();
}

/** Where a generated or imported code lives: under its exact spelling. */
export function exactId(domain: string, code: string): LinkId {
  return `${domain}/${code}`;
}

/** Where an alias lives, however it is typed. */
export function aliasId(domain: string, code: string): LinkId {
  return exactId(domain, foldCode(code));
}

/** The ids that a typed code may mean, best first. The second counts only if it holds an alias. */
export function candidateIds(domain: string, code: string): [LinkId] | [LinkId, LinkId] {
  const exact = exactId(domain, code);
  const folded = aliasId(domain, code);
  return exact === folded ? [exact] : [exact, folded];
}

/** Picks what a typed code means from what is stored under its `candidateIds`. */
export function pickMatch<Found extends { isAlias: boolean }>([
  exact,
  folded,
]: (Found | null)[]): Found | null {
  return exact ?? (folded?.isAlias ? folded : null);
}

type Spelled = Pick<Link, 'id' | 'domain' | 'code' | 'isAlias' | 'isImportedCode'>;

/**
 * The other id that a chosen code reaches, if there is one: `/Menu` for the alias `Menu`, `/menu` for the imported code.
 * A generated code has none, since it was checked against the aliases before it was handed out.
 */
export function rivalIdsOf({ id, domain, code, isAlias, isImportedCode }: Spelled): LinkId[] {
  return isAlias || isImportedCode ? candidateIds(domain, code).filter((candidate) => candidate !== id) : [];
}

/**
 * The new links whose code reaches no other link. An alias and an exact code have different ids, yet one spelling can
 * reach both. `isAliasAt` describes the stored links at `rivalIdsOf`. Earlier links in the list count as stored.
 */
export function withoutSpellingConflicts<New extends Spelled>(
  links: New[],
  isAliasAt: Map<LinkId, boolean>,
): New[] {
  const taken = new Map(isAliasAt);
  return links.filter((link) => {
    const conflicts = rivalIdsOf(link).some((id) => taken.has(id) && (link.isAlias || taken.get(id)));
    if (!conflicts && !taken.has(link.id)) taken.set(link.id, link.isAlias);
    return !conflicts;
  });
}
