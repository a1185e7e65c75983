import { domainToUnicode } from 'node:url';
import type { Domains } from './domains';
import { destinationsOf, type Link } from './link';

// Both stores index `indexedWordsOf`. A change to what it returns needs a migration that rebuilds their indexes.

/** A link matches if one of its words starts with `word`, or if it is on one of `domains`. */
export interface SearchTerm {
  word: string;
  domains: string[];
}

const MAX_WORD_LENGTH = 40;
/** Scripts without spaces are indexed as the sequence of this many characters that starts at each position. */
const NGRAM_LENGTH = 4;

const WORD = /[\p{L}\p{N}\p{M}]+|\p{Extended_Pictographic}|\p{Regional_Indicator}{2}/gu;
const UNSPACED_RUN =
  /([\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]+)/u;
const ASCII = /^[ -~]*$/;

function decodeEscapes(escapes: string): string {
  return Buffer.from(escapes.replaceAll('%', ''), 'hex').toString();
}

/** Decodes URLs, and removes differences of case, width and invisible characters. */
function normalize(text: string): string {
  const decoded = text
    .replace(/(?:%[\da-f]{2})+/gi, decodeEscapes)
    .replace(/\bxn--[a-z\d-]{1,59}/gi, (label) => domainToUnicode(label) || label);
  if (ASCII.test(decoded)) return decoded.toLowerCase();
  // Through upper case, so that `ß` equals `SS`. Lower-casing leaves two sigmas, and a combining dot on `İ`.
  const folded = decoded.normalize('NFKC').toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ');
  return folded.replaceAll('i\u0307', 'i').replace(/\p{Default_Ignorable_Code_Point}/gu, '');
}

/** A search needs only a run's whole n-grams. The index also needs the shorter ones at its end. */
function wordsOf(text: string, purpose: 'index' | 'search'): string[] {
  const words: string[] = [];
  for (const word of normalize(text).match(WORD) ?? []) {
    if (ASCII.test(word)) {
      words.push(word.slice(0, MAX_WORD_LENGTH));
      continue;
    }
    for (const [index, part] of word.split(UNSPACED_RUN).entries()) {
      const characters = Array.from(part);
      if (index % 2 === 0) {
        if (part) words.push(characters.slice(0, MAX_WORD_LENGTH).join(''));
        continue;
      }
      const starts =
        purpose === 'index' ? characters.length : Math.max(1, characters.length - NGRAM_LENGTH + 1);
      for (let start = 0; start < starts; start++)
        words.push(characters.slice(start, start + NGRAM_LENGTH).join(''));
    }
  }
  return words;
}

/** The distinct words of a link's code, title, tags and destinations. */
export function indexedWordsOf(link: Link): string[] {
  const texts = [link.code, link.title ?? '', ...link.tags, ...destinationsOf(link)];
  return [...new Set(wordsOf(texts.join(' '), 'index'))];
}

/** The scheme and host of a short URL are matched here and not indexed, because a domain can be renamed. */
export function searchTermsOf(text: string, domains: Domains): SearchTerm[] {
  const origins = domains.hosts
    .flatMap((host) => domains.find(host) ?? [])
    .map((domain) => ({ domain, words: wordsOf(domains.shortUrl({ domain, code: '' }), 'index') }));
  return [...new Set(wordsOf(text, 'search'))].map((word) => ({
    word,
    domains: origins
      .filter(({ words }) => words.some((own) => own.startsWith(word)))
      .map(({ domain }) => domain),
  }));
}
