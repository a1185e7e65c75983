import { unescape } from 'node:querystring';
import type { Cells } from './cells';
import type { Field } from './columns';
import { quoted } from './refusals';

/** Where a link lived. Without a code, it gets a new one. */
export interface Address {
  host: string;
  code: string | null;
}

// `007` or `1e5` may have become another number in a spreadsheet, which leaves a URL alone.
const NUMBER_LIKE = /^\d[\d.,e+]*$/i;

const trimSlashes = (path: string): string => path.replace(/^\/|\/$/g, '');

function readShortUrl(cells: Cells, field: Field, text: string): Address {
  const url = URL.parse(/^https?:\/\//i.test(text) ? text : `https://${text}`);
  const code = url && !url.search && !url.hash ? unescape(trimSlashes(url.pathname)) : '';
  if (code === '') cells.reject(field, `${quoted(text)} is not a short link with a code`);
  return { host: url?.host ?? '', code };
}

function readMainAddress(cells: Cells): Address {
  const host = cells.text('domain').replace(/^https?:\/\/|\/$/gi, '');
  const code = trimSlashes(cells.text('code'));
  const shortUrl = cells.text('shortUrl');
  if (shortUrl === '' || (code !== '' && host !== '' && !NUMBER_LIKE.test(code))) {
    return { host, code: code === '' ? null : unescape(code) };
  }
  const fromUrl = readShortUrl(cells, 'shortUrl', shortUrl);
  if (code === '') return fromUrl;
  // The path may start with the folder that the old shortener was served from.
  const lastSegment = fromUrl.code?.split('/').at(-1) ?? code;
  return { host: fromUrl.host, code: NUMBER_LIKE.test(code) ? lastSegment : unescape(code) };
}

/** One address for most rows. Bitly's also hold the custom links to the same destination. */
export function readAddresses(cells: Cells): Address[] {
  const main = readMainAddress(cells);
  const custom = cells
    .text('customUrls')
    .split(/[\s,;|]+/)
    .filter(Boolean)
    .map((text) => readShortUrl(cells, 'customUrls', text));
  return main.code === null && custom.length > 0 ? custom : [main, ...custom];
}
