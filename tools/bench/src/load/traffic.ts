import { REFERRER_LINES, USER_AGENTS } from './visitors';

// visits.lua derives the same codes, so that no list of ten million has to be handed to wrk.

const DIGITS = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
export const MAX_LINKS = 62 ** 4;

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

export function randomBelow(limit: number): number {
  return Math.floor(Math.random() * limit);
}

const anyOf = (choices: string[]): string => choices[randomBelow(choices.length)] ?? '';

export function randomVisit(links: number, address: string): string {
  const lines = [
    `GET /${codeAt(randomBelow(links))} HTTP/1.1`,
    'Host: localhost',
    `User-Agent: ${anyOf(USER_AGENTS)}`,
    anyOf(REFERRER_LINES),
    'Accept: text/html,application/xhtml+xml,*/*;q=0.8',
    'Accept-Language: en-GB,en;q=0.9',
    `X-Forwarded-For: ${address}`,
  ];
  return `${lines.filter(Boolean).join('\r\n')}\r\n\r\n`;
}
