import { isIP, isIPv6 } from 'node:net';
import { hostEntryOf, isHostEntry, urlEntryOf, type Entry } from './entries';

const TRAILING_COMMENT = /(?:#|\s;|\s\/\/).*/;
/** The names that every hosts file has for the machine itself. */
const LOCAL_NAME = /^(?:[^.]*|localhost\.localdomain|0\.0\.0\.0)$/i;
/** Commas and semicolons in a URL are part of it. */
const URL_START = /^[^\s,;]*\//;
const ADDRESS_RANGE = /^[\d.]+\/\d+$/;

/** Threat reports spell a URL `hxxp://a[.]example`, so that nobody clicks it. */
function withoutDefanging(word: string): string {
  return word.replace(/^hxxp/i, 'http').replaceAll('[.]', '.').replaceAll('[:]', ':');
}

function parseWord(written: string): Entry | null {
  const word = withoutDefanging(written);
  const name = word.replace(/^\*?\./, '');
  const hasScheme = /^https?:\/\//i.test(name);
  if (!hasScheme && (ADDRESS_RANGE.test(name) || /^[^/]*@|:\/\//.test(name.replace(/\?.*/, '')))) return null;
  const url = URL.parse(hasScheme ? name : `http://${isIPv6(name) ? `[${name}]` : name}`);
  if (!url) return null;

  const host = hostEntryOf(url);
  // The parser would read a bare number, such as a count or a date, as an address.
  if (!isHostEntry(host) || (!hasScheme && /^[\d.]+$/.test(name) && name !== host)) return null;
  if (hasScheme || url.pathname !== '/' || url.search !== '') return urlEntryOf(url);
  return name !== word && !host.includes('.') ? `.${host}` : host;
}

/** Several words are a list only if each has a dot; otherwise they are prose, which may mention any site. */
function parseWords(words: string[]): Entry[] | null {
  const entries = words.flatMap((word) => parseWord(word) ?? []);
  const isProse = words.length > 1 && entries.some((entry) => !/[.:]/.test(entry));
  return isProse || entries.length < words.length ? null : entries;
}

/** What a line of a plain list or a hosts file names; null if it cannot be understood. */
export function parsePlainLine(text: string): Entry[] | null {
  const content = text.replace(TRAILING_COMMENT, '').trim();
  const [first = '', ...rest] = content.split(URL_START.test(content) ? /[,;]?\s+/ : /[\s,;]+/);
  const separator = content.charAt(first.length);

  const namesOthers = rest.length > 0 && rest.every((word) => isIP(word) === 0 || word === first);
  if (isIP(first) !== 0 && /\s/.test(separator) && namesOthers) {
    return parseWords(rest.filter((word) => !LOCAL_NAME.test(word)));
  }
  // In a spreadsheet's row, the cells after the first are notes.
  const isRow = first.includes('.') && /[,;\t]/.test(separator);
  return parseWords([first, ...rest]) ?? (isRow ? parseWords([first]) : null);
}
