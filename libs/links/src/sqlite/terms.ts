import type { Link } from '../link';
import { foldText, hostsOf, searchTextOf } from '../link-queries';

// The terms under which `link_terms` files a link. They are short hashes, so a hit is only a candidate.
// Removing a link's entry takes the very terms that were added: any change here needs a migration that rebuilds it.

/** 46 bits, which SQLite keeps in six bytes. */
export function hashOf(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul((high << 5) ^ (high >>> 27) ^ unit, 0x85ebca6b);
  }
  return (high >>> 18) * 2 ** 32 + (low >>> 0);
}

const termFor = (fact: string): string => hashOf(fact).toString(36);
export const ownerTerm = (ownerId: string): string => termFor(`owner ${ownerId}`);
export const tagTerm = (ownerId: string, tag: string): string => termFor(`tag ${ownerId} ${tag}`);
export const urlTerm = (ownerId: string, url: string): string => termFor(`url ${ownerId} ${url}`);
export const hostTerm = (host: string): string => termFor(`host ${host}`);

// Three characters make one gram, out of a pair and an ending. With few endings, a search for a pair can name them all.
const PAIR_BITS = 12;
const ENDINGS = 8;
const GRAMS = 2 ** PAIR_BITS * ENDINGS;
const CHARACTERS = 8192;

function gramAt(text: string, index: number, ending = (text.charCodeAt(index + 2) || 0) % ENDINGS): number {
  const pair = Math.imul((text.charCodeAt(index) << 16) | text.charCodeAt(index + 1), 0x9e3779b1);
  return (pair >>> (32 - PAIR_BITS)) * ENDINGS + ending;
}

const characterAt = (text: string, index: number): number => GRAMS + (text.charCodeAt(index) % CHARACTERS);
const spell = (gram: number): string => gram.toString(36);

function gramsOf(text: string): string {
  const grams = new Set<number>();
  for (let index = 0; index < text.length; index++)
    grams.add(characterAt(text, index)).add(gramAt(text, index));
  return Array.from(grams, spell).join(' ');
}

export function termsOf(link: Link): string {
  const { ownerId, longUrl, tags } = link;
  if (link.purgedAt !== null) return '';
  const terms = hostsOf(link).map(hostTerm);
  if (ownerId !== null) {
    terms.push(ownerTerm(ownerId), ...tags.map((tag) => tagTerm(ownerId, tag)), gramsOf(searchTextOf(link)));
    if (longUrl !== null) terms.push(urlTerm(ownerId, longUrl));
  }
  return terms.join(' ');
}

/** An FTS5 query that every link holding `text` meets. */
export function textQuery(text: string): string {
  const term = foldText(text);
  if (term.length === 1) return spell(characterAt(term, 0));
  const lastPair = Array.from({ length: ENDINGS }, (_, ending) => gramAt(term, term.length - 2, ending));
  const grams = new Set(Array.from({ length: term.length - 2 }, (_, index) => spell(gramAt(term, index))));
  return [...grams, `(${lastPair.map(spell).join(' OR ')})`].join(' AND ');
}
