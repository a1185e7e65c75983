import { randomUUID } from 'node:crypto';
import { QUARTER_HOUR_MS } from '@shorthop/contracts';
import { DAY_MS, HOUR_MS } from '@shorthop/platform';
import { DIMENSIONS } from './click-row';

/** A UTC midnight between two months. */
export const MIDNIGHT = Date.UTC(2025, 1, 1);
export const ALWAYS = { from: MIDNIGHT - 10 * DAY_MS, to: MIDNIGHT + 10 * DAY_MS, filters: {} };
export const NEVER_ABORTED = new AbortController().signal;

export const newLink = (domain = '') => `${domain}/${randomUUID()}`;

/** Makes one producer's batches, in order. Each click needs only its `link`. */
export function newProducer() {
  const producer = randomUUID();
  let sequence = 0;
  return (at, clicks) => {
    const names = [];
    const column = (field) => clicks.map((click) => names.push(click[field] ?? '') - 1);
    return {
      format: 1,
      producer,
      sequence: ++sequence,
      at,
      names,
      agents: clicks.map(({ bot = false, device = 'phone' }) => ({
        bot,
        device,
        browser: 'Safari',
        system: 'iOS',
      })),
      columns: {
        link: clicks.map(({ link }) => link),
        agent: clicks.map((_, position) => position),
        delay: clicks.map(({ delay = 0 }) => delay),
        visitor: clicks.map(({ visitor = 0 }) => visitor),
        ...Object.fromEntries(
          ['owner', 'country', 'city', 'referrer', 'source', 'destination'].map((name) => [
            name,
            column(name),
          ]),
        ),
      },
    };
  };
}

/** Five clicks and two bots as format 1 kept them. Which country went with which device is not known. */
export function tallyOf(linkId, ownerId, startsAt, changes = {}) {
  return {
    kind: 'count',
    linkId,
    ownerId,
    startsAt,
    clicks: 5,
    bots: 2,
    countries: [
      ['DE', 3],
      ['FR', 2],
    ],
    referrers: [['direct', 5]],
    devices: [
      ['phone', 1],
      ['desktop', 4],
    ],
    browsers: [['Safari', 5]],
    systems: [['iOS', 5]],
    destinations: [['default', 5]],
    ...changes,
  };
}

const sumOf = (items, field) => items.reduce((sum, item) => sum + item[field], 0);

/** A summary in a form that does not depend on the order of its lists. */
export async function figuresOf(store, selection) {
  const { bots, clicksWithoutDetail, quarters, lists } = await store.summarize(
    { ...ALWAYS, ...selection },
    NEVER_ABORTED,
  );
  const series = quarters
    .filter(({ clicks }) => clicks > 0)
    .map(({ startsAt, clicks, visitors }) => [startsAt, [clicks, visitors]]);
  const named = DIMENSIONS.filter((name) => name !== 'destination' || !selection.workspaceId);
  return {
    clicks: sumOf(quarters, 'clicks'),
    visitors: sumOf(quarters, 'visitors'),
    bots,
    clicksWithoutDetail,
    series: Object.fromEntries(series),
    ...Object.fromEntries(
      named.map((name) => [name, Object.fromEntries(lists[name].map((entry) => [entry.name, entry.clicks]))]),
    ),
  };
}

/** What `figuresOf` must give for a workspace with these rows, worked out the slow way. */
export function expectedFigures(rows) {
  const people = rows.filter(({ bot }) => !bot).sort((a, b) => a.at - b.at);
  const [series, seen] = [{}, new Set([0])];
  const lists = Object.fromEntries(
    DIMENSIONS.filter((name) => name !== 'destination').map((name) => [name, {}]),
  );
  for (const row of people) {
    const quarter = (series[row.at - (row.at % QUARTER_HOUR_MS)] ??= [0, 0]);
    quarter[0]++;
    if (!seen.has(row.visitor)) quarter[1]++;
    seen.add(row.visitor);
    for (const [name, list] of Object.entries(lists)) list[row[name]] = (list[row[name]] ?? 0) + 1;
  }
  const bots = rows.length - people.length;
  return { clicks: people.length, visitors: seen.size - 1, bots, clicksWithoutDetail: 0, series, ...lists };
}

let maintainedAt = Date.now();

/** Runs everything that the store has put off, as if an hour had passed. */
export async function finishUpkeep(store) {
  for (let round = 0; round < 2; round++) {
    maintainedAt += HOUR_MS;
    while (await store.maintain(maintainedAt));
  }
}

export async function dumpOf(dataset, since = null) {
  const records = [];
  for await (const page of dataset.dump(since)) records.push(...page);
  return JSON.parse(JSON.stringify(records));
}
