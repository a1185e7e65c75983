import { stateOf, type Link } from '../link';
import type { LinkFilter } from '../link-store';
import { indexedWordsOf } from '../search-words';

// What the FTS5 table `link_words` holds of a link, and how it is asked. A change to the tokens needs a migration.

/**
 * The starts of each word are indexed up to this length. FTS5 answers its own prefix query (`word*`) by first merging
 * every row that matches, which takes 100 ms for a word that a million links hold.
 */
const MAX_PREFIX_LENGTH = 14;
/**
 * So that very long URLs cannot swell the index, a link's further words are one token each, with a dot before it. Few
 * links have any, which keeps a prefix query for them quick.
 */
const WORDS_WITH_PREFIXES = 200;

/**
 * Filters are tokens too, since FTS5 intersects two tokens ten times faster than SQL joins a table to its matches.
 * Hex keeps the value in one token with its letter case, and no word holds the dot.
 */
const filterToken = (kind: 'owner' | 'state' | 'domain' | 'tag' | 'external', value: string): string =>
  `${kind}·${Buffer.from(value).toString('hex')}`;

const isHighSurrogate = (unit: number): boolean => unit >= 0xd800 && unit <= 0xdbff;

/** Each token once. */
export function tokensOf(link: Link, ownerId: string): string[] {
  const tokens = [filterToken('owner', ownerId), filterToken('domain', link.domain)];
  for (const tag of new Set(link.tags)) tokens.push(filterToken('tag', tag));
  if (stateOf(link) !== 'open') tokens.push(filterToken('state', stateOf(link)));
  if (link.externalId !== null) tokens.push(filterToken('external', link.externalId));
  const words = indexedWordsOf(link);
  for (const word of words.splice(WORDS_WITH_PREFIXES)) tokens.push(`·${word}`);
  // In sorted order, the prefixes that a word repeats are those that it shares with the one before. A set is far slower.
  let previous = '';
  for (const word of words.sort()) {
    let shared = 0;
    while (shared < previous.length && previous[shared] === word[shared]) shared++;
    for (let end = shared + 1; end < word.length && end <= MAX_PREFIX_LENGTH; end++)
      if (!isHighSurrogate(word.charCodeAt(end - 1))) tokens.push(word.slice(0, end));
    tokens.push(word);
    previous = word;
  }
  return tokens;
}

const [BLOCKED, DELETED] = [filterToken('state', 'blocked'), filterToken('state', 'deleted')];

const IS_OPEN = `NOT (${BLOCKED} OR ${DELETED})`;

const STATE_CLAUSES: Record<LinkFilter['status'], string> = {
  any: '',
  kept: `NOT ${DELETED}`,
  active: IS_OPEN,
  scheduled: IS_OPEN,
  used_up: IS_OPEN,
  expired: IS_OPEN,
  blocked: `AND ${BLOCKED}`,
  deleted: `AND ${DELETED}`,
};

/** The FTS5 query for all of a filter but its times, uses and `longUrl`. No word holds a quotation mark. */
export function matchOf({ ownerId, status, domain, externalId, tags = [], search = [] }: LinkFilter): string {
  const words = search.map(({ word, domains }) => {
    const token = word.length > MAX_PREFIX_LENGTH ? `"${word}"*` : `"${word}"`;
    return `(${[token, `"·${word}"*`, ...domains.map((each) => filterToken('domain', each))].join(' OR ')})`;
  });
  const required = [
    filterToken('owner', ownerId),
    ...(domain === undefined ? [] : [filterToken('domain', domain)]),
    ...(externalId === undefined ? [] : [filterToken('external', externalId)]),
    ...tags.map((tag) => filterToken('tag', tag)),
    ...words,
  ];
  return `(${required.join(' AND ')}) ${STATE_CLAUSES[status]}`;
}
