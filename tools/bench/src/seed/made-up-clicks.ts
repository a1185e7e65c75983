import { randomUUID } from 'node:crypto';
import { startBatch } from '@shorthop/clicks';
import type { Click, ClickBatch } from '@shorthop/contracts';
import { exactId } from '@shorthop/links';
import { DAY_MS } from '@shorthop/platform';
import { codeAt, randomBelow } from '../load/traffic';
import { USER_AGENTS } from '../load/visitors';

export const YEAR_MS = 365 * DAY_MS;

const COUNTRIES = (
  'US DE GB IN FR BR JP CA ES IT NL AU MX PL SE TR KR ID CH NG AT BE DK NO FI IE PT CZ RO GR UA AR CL CO PE ZA EG KE ' +
  'SA AE IL PK BD TH VN PH MY SG TW NZ'
).split(' ');
const CITIES_A_COUNTRY = 200;
const CITIES = COUNTRIES.map((country) =>
  Array.from({ length: CITIES_A_COUNTRY }, (_, n) => `City ${n} of ${country}`),
);
const REFERRERS = [
  ...'www.google.com l.facebook.com t.co l.instagram.com www.linkedin.com mail.google.com'.split(' '),
  ...Array.from({ length: 5000 }, (_, site) => `site${site}.example.com`),
].map((host) => `https://${host}/`);
const DIRECT_SHARE = 0.4;
const SCAN_SHARE = 0.08;
const REPEAT_SHARE = 0.25;
/** Half of all clicks go to the links of the moment, and the others to the same favourites all year. */
const TOPICAL_SHARE = 0.5;

/** An index below `count` by Zipf's law: the first comes about ten times as often as the tenth. */
const zipf = (count: number): number => Math.floor((count + 1) ** Math.random()) - 1;

function madeUpClick(linkId: string, ownerId: string, at: number): Click {
  const country = zipf(COUNTRIES.length);
  const isScan = Math.random() < SCAN_SHARE;
  return {
    linkId,
    ownerId,
    at,
    userAgent: USER_AGENTS[randomBelow(USER_AGENTS.length)] ?? '',
    referrer: isScan || Math.random() < DIRECT_SHARE ? '' : (REFERRERS[zipf(REFERRERS.length)] ?? ''),
    country: COUNTRIES[country] ?? '',
    city: CITIES[country]?.[zipf(CITIES_A_COUNTRY)] ?? '',
    visitor: 1 + randomBelow(2 ** 48 - 1),
    isScan,
    automatic: false,
    destination: '',
  };
}

/** One workspace's clicks in order of time, over the year up to `endAt`, with busy afternoons and quiet nights. */
export function* yearOfClicks(ownerId: string, links: number, count: number, endAt: number): Iterable<Click> {
  const linkIds = Array.from({ length: links }, (_, index) => exactId('', codeAt(index)));
  const radiansAMillisecond = (2 * Math.PI) / DAY_MS;
  let last: Click | undefined;
  for (let index = 0; index < count; index += 1) {
    const progress = index / count;
    const evenMs = progress * YEAR_MS;
    const at = Math.floor(
      endAt - YEAR_MS + evenMs + (0.6 * Math.sin(evenMs * radiansAMillisecond)) / radiansAMillisecond,
    );
    const firstLink = Math.random() < TOPICAL_SHARE ? Math.floor(progress * links) : 0;
    last =
      last && Math.random() < REPEAT_SHARE
        ? { ...last, at }
        : madeUpClick(linkIds[(firstLink + zipf(links)) % links] ?? '', ownerId, at);
    yield last;
  }
}

/** Clicks that each have a link and a workspace of their own, from the link at `firstLink` on. */
export function* firstClicks(firstLink: number, count: number, at: number): Iterable<Click> {
  for (let index = 0; index < count; index += 1) {
    yield madeUpClick(exactId('', codeAt(firstLink + index)), randomUUID(), at);
  }
}

/** As a redirect process would send them. */
export function* inBatches(clicks: Iterable<Click>): Iterable<ClickBatch> {
  const producer = randomUUID();
  let builder: ReturnType<typeof startBatch> | undefined;
  for (const click of clicks) {
    if (!builder?.hasRoomFor(click)) {
      if (builder) yield builder.batch;
      builder = startBatch(producer, (builder?.batch.sequence ?? 0) + 1, click.at);
    }
    builder.add(click);
  }
  if (builder) yield builder.batch;
}
