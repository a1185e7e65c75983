import { userAgents } from '@shorthop/testing';

// visits.lua derives the same codes and addresses, so that no list of ten million has to be handed to wrk.

const DIGITS = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
export const MAX_LINKS = 62 ** 4;
export const VISITORS = 100_000;
export const BROWSERS = [userAgents.desktop, userAgents.iphone, userAgents.android];

function fourDigits(value: number): string {
  return [62 ** 3, 62 ** 2, 62, 1].map((unit) => DIGITS.charAt(Math.floor(value / unit) % 62)).join('');
}

/** Distinct for each index below `MAX_LINKS`, and scattered like real codes. */
export function codeAt(index: number): string {
  return fourDigits(index * 9_132_317) + fourDigits(index * 5_644_109 + 7_000_003);
}

export function destinationAt(index: number): string {
  return `https://www.example.com/articles/${index}/a-headline-of-the-usual-length?utm_source=newsletter`;
}

/** Scattered over all of IPv4. It is only ever the text of an `X-Forwarded-For` header. */
export function addressAt(index: number): string {
  const value = (index * 506_952_113) % 2 ** 32;
  return [2 ** 24, 2 ** 16, 2 ** 8, 1].map((unit) => Math.floor(value / unit) % 256).join('.');
}

export function randomBelow(limit: number): number {
  return Math.floor(Math.random() * limit);
}

export function randomVisit(links: number): string {
  return [
    `GET /${codeAt(randomBelow(links))} HTTP/1.1`,
    'Host: localhost',
    `User-Agent: ${BROWSERS[randomBelow(BROWSERS.length)] ?? ''}`,
    'Accept: text/html,application/xhtml+xml,*/*;q=0.8',
    'Accept-Language: en-GB,en;q=0.9',
    `X-Forwarded-For: ${addressAt(randomBelow(VISITORS))}\r\n\r\n`,
  ].join('\r\n');
}
