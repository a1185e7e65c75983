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
