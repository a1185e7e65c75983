import { unescape } from 'node:querystring';
import { wouldNotStayText } from '../../csv/spreadsheet-text';
import type { Cells } from './cells';
import type { Field } from './columns';
import { quoted } from './refusals';

/** Where a link lived. Without a code, it gets a new one. */
export interface Address {
  host: string;
  code: string | null;
}

const MAX_CUSTOM_LINKS = 50;

const trimSlashes = (path: string): string => path.replace(/^\/|\/$/g, '');

function readShortUrl(cells: Cells, field: Field, text: string): Address & { code: string } {
  const url = URL.parse(/^https?:\/\//i.test(text) ? text : `https://${text}`);
  const code = url && !url.search && !url.hash ? unescape(trimSlashes(url.pathname)) : '';
  if (code === '') cells.reject(field, `${quoted(text)} is not a short link with a code`);
  return { host: url?.host ?? '', code };
}

function readMainAddress(cells: Cells): Address {
  const host = cells.text('domain').replace(/^https?:\/\/|\/$/gi, '');
  const code = unescape(trimSlashes(cells.text('code')));
  const shortUrl = cells.text('shortUrl');
  if (shortUrl === '') return { host, code: code === '' ? null : code };
  // A spreadsheet turns `007` into 7, `sept1` into a date and `-sale` into #NAME?, but leaves a URL alone.
  const isDoubtful = wouldNotStayText(code) || code.startsWith('#');
  if (code !== '' && host !== '' && !isDoubtful) return { host, code };

  const fromUrl = readShortUrl(cells, 'shortUrl', shortUrl);
  if (code === '') return fromUrl;
  // The path may start with the folder that the old shortener was served from.
  const path = `/${fromUrl.code}`;
  const isDamaged = isDoubtful && !path.endsWith(`/${code}`);
  return { host: fromUrl.host, code: isDamaged ? path.slice(path.lastIndexOf('/') + 1) : code };
}

/** One address for most rows. Bitly's also hold the custom links to the same destination. */
export function readAddresses(cells: Cells): Address[] {
  const main = readMainAddress(cells);
  const custom = cells
    .text('customUrls')
    .split(/[\s,;|]+/, MAX_CUSTOM_LINKS + 1)
    .filter(Boolean)
    .map((text) => readShortUrl(cells, 'customUrls', text));
  if (custom.length > MAX_CUSTOM_LINKS) cells.reject('customUrls', `holds over ${MAX_CUSTOM_LINKS} links`);
  return main.code === null && custom.length > 0 ? custom : [main, ...custom];
}
