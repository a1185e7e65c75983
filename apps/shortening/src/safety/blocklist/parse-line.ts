import { isIP, isIPv6 } from 'node:net';
import { hostEntryOf, urlEntryOf, type Entry } from './entries';

/** Nearly every line of a big list, which needs no URL parser. */
const PLAIN_HOST =
  /^(?:(?:0\.0\.0\.0|127\.0\.0\.1)[ \t]+)?((?:[a-z\d_-]+\.)+(?!localdomain$)[a-z][a-z\d-]*)$/;
/** Likewise a URL that the parser would leave as it is. */
const PLAIN_URL = /^https?:\/\/((?:[a-z\d_-]+\.)+[a-z][a-z\d-]*(?:\/(?!\.)[\w.~=&+-]*)+(?:\?[\w.~=&+/-]+)?)$/;
/** `@@` and `##` start Adblock rules that allow a site or hide part of it, and must not block it. */
const SAYS_NOTHING = /^(?:$|[#!;]|\/\/|@@|\[adblock|[^\s#/]+#[@?$]?#)/i;
const TRAILING_COMMENT = /(?:#|\s;|\s\/\/).*/;
/** What every hosts file says of the machine itself. */
const OWN_NAME = /^(?:[^.]*|localhost\.localdomain|0\.0\.0\.0)$/i;
const HOST = /^(?:[\w-]+\.)*[\w-]+$|^\[/;
/** Commas and semicolons in a URL are part of it. */
const URL_START = /^[^\s,;]*\//;
const ADDRESS_RANGE = /^[\d.]+\/\d+$/;

/** Threat reports spell a URL `hxxp://a[.]example`, so that nobody clicks it. */
function refanged(word: string): string {
  return word.replace(/^hxxp/i, 'http').replaceAll('[.]', '.').replaceAll('[:]', ':');
}

function parseWord(written: string): Entry | null {
  const word = refanged(written.replace(/^\|\|(.*)\^$/, '$1'));
  const name = word.replace(/^\*?\./, '');
  const hasScheme = /^https?:\/\//i.test(name);
  if (!hasScheme && (ADDRESS_RANGE.test(name) || /^[^/]*@|:\/\//.test(name.replace(/\?.*/, '')))) return null;
  const url = URL.parse(hasScheme ? name : `http://${isIPv6(name) ? `[${name}]` : name}`);
  if (!url) return null;

  const host = hostEntryOf(url);
  // The parser would read a bare number, such as a count or a date, as an address.
  if (!HOST.test(host) || (!hasScheme && /^[\d.]+$/.test(name) && name !== host)) return null;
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
export function parseLine(line: string): Entry[] | null {
  const plain = (PLAIN_HOST.exec(line) ?? PLAIN_URL.exec(line))?.[1];
  if (plain !== undefined) return [plain];

  // A spreadsheet leaves quotes around a cell, and separators after it.
  const text = line
    .replaceAll('"', '')
    .replace(/[\s,;]+$/, '')
    .trim();
  if (SAYS_NOTHING.test(text)) return [];
  const content = text.replace(TRAILING_COMMENT, '').trim();
  const [first = '', ...rest] = content.split(URL_START.test(content) ? /[,;]?\s+/ : /[\s,;]+/);
  const separator = content.charAt(first.length);

  const namesOthers = rest.length > 0 && rest.every((word) => isIP(word) === 0 || word === first);
  if (isIP(first) !== 0 && /\s/.test(separator) && namesOthers) {
    return parseWords(rest.filter((word) => !OWN_NAME.test(word)));
  }
  // In a spreadsheet's row, the cells after the first are notes.
  const isRow = first.includes('.') && /[,;\t]/.test(separator);
  return parseWords([first, ...rest]) ?? (isRow ? parseWords([first]) : null);
}
