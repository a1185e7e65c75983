import { DAY_MS } from '@shorthop/platform';
import { inRounds, median, timeMs, under, type Figure } from '../figures';
import { codeAt, destinationAt } from '../load/traffic';
import type { Run, Scenario } from '../scenario';
import { prepareEmbedded, serveEmbedded } from '../subjects/embedded';
import { get, type Instance } from '../subjects/instance';

const PAGES_IN = 20;

async function laterCursor(shorthop: Instance): Promise<string | undefined> {
  let cursor: string | undefined;
  for (let page = 0; page < PAGES_IN; page += 1) {
    const path = `/links?limit=500${cursor === undefined ? '' : `&cursor=${encodeURIComponent(cursor)}`}`;
    cursor = (await get<{ next_cursor: string | null }>(shorthop, path)).next_cursor ?? cursor;
  }
  return cursor;
}

async function timePages(run: Run, links: number): Promise<Figure[]> {
  const prepared = await prepareEmbedded(run, links);
  await run.seeded();
  const shorthop = await serveEmbedded(run, prepared);
  const cursor = await laterCursor(shorthop);
  const queries: Record<string, Record<string, string>> = {
    'first page': {},
    'a later page': cursor === undefined ? {} : { cursor },
    'a common word': { q: 'webinar' },
    'a word in every link': { q: 'example' },
    'three words': { q: 'coffee köln spr' },
    'part of a Japanese word': { q: '渋谷' },
    'the oldest short URL': { q: `${shorthop.url}/${codeAt(0)}` },
    'a pasted destination': { q: destinationAt(0) },
    'words that no link has together': { q: 'annual webinar' },
    'one letter': { q: 'a' },
    'a word among active links': { q: 'newsletter', status: 'active' },
    'a tag': { tag: 'campaign-10' },
    'a tag on half the links': { tag: 'marketing' },
    'links that expire soon': {
      status: 'active',
      expires_before: new Date(Date.now() + 30 * DAY_MS).toISOString(),
    },
    'a destination': { long_url: destinationAt(0) },
    'a status that none has': { status: 'expired' },
  };

  const figures: Figure[] = [];
  for (const [name, query] of Object.entries(queries)) {
    const path = `/links?${new URLSearchParams(query).toString()}`;
    const times = await inRounds(run.rounds, () => timeMs(() => get(shorthop, path)));
    figures.push(under(150, `${links.toLocaleString('en-US')} links, ${name}`, median(times), 'ms'));
  }
  return figures;
}

export const listing: Scenario = {
  about: "listing and searching one account's links",
  measure: async (run) => [
    ...(await timePages(run, run.accountLinks)),
    ...(await timePages(run, Math.ceil(run.accountLinks / 10))),
  ],
};
