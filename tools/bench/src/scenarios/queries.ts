import { setTimeout as sleep } from 'node:timers/promises';
import { DAY_MS } from '@shorthop/platform';
import { exactly, figure, inRounds, median, timeMs, under, type Figure } from '../figures';
import { visitLoad } from '../load/loads';
import { runPaced } from '../load/paced';
import { codeAt, destinationAt } from '../load/traffic';
import type { Run, Scenario } from '../scenario';
import { seedClicks } from '../seed/clicks';
import { prepareEmbedded, serveEmbedded, startEmbedded } from '../subjects/embedded';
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
  const shorthop = await startEmbedded(run, links);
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
    ...(await timePages(run, Math.ceil(run.accountLinks / 10))),
    ...(await timePages(run, run.accountLinks)),
  ],
};

export const statistics: Scenario = {
  about: "a year of one link's statistics, asked for over and over beside a fixed rate of redirects",
  async measure(run) {
    const prepared = await prepareEmbedded(run, run.links);
    const path = await seedClicks(run, prepared, run.clicks);
    const shorthop = await serveEmbedded(run, prepared);
    const { clicks } = await get<{ clicks: number }>(shorthop, path);
    const visits = visitLoad(run.links, run.rate);
    const [, alone] = await inRounds(2, () => runPaced(shorthop.url, visits, sleep(run.seconds * 1000)));

    const asking = inRounds(run.seconds * 2, async () => {
      await sleep(500);
      return timeMs(() => get(shorthop, path));
    });
    const beside = await runPaced(shorthop.url, visits, asking);
    return [
      exactly(run.clicks, 'clicks in the year', clicks),
      under(300, 'statistics', median(await asking), 'ms'),
      figure('redirect p99 alone', alone?.p99Ms ?? NaN, 'ms'),
      under(10, 'redirect p99 beside statistics', beside.p99Ms, 'ms'),
      exactly(0, 'errors', beside.errors),
    ];
  },
};
