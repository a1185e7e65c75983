import { randomUUID } from 'node:crypto';
import { QUARTER_HOUR_MS } from '@shorthop/contracts';
import { DIMENSIONS, listOf } from './tally';

/** A UTC midnight, in quarter hours. */
export const MIDNIGHT = Date.UTC(2030, 0, 10) / QUARTER_HOUR_MS;
export const ALWAYS = { from: MIDNIGHT - 1000, to: MIDNIGHT + 1000 };

export const newLink = () => `/${randomUUID()}`;

/** Each click needs only its `link`. */
export function batchOf(producer, sequence, quarter, clicks) {
  const names = [];
  const column = (field) => clicks.map((click) => names.push(click[field] ?? '') - 1);
  return {
    format: 1,
    producer,
    sequence,
    at: quarter * QUARTER_HOUR_MS + 1000,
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
      owner: column('owner'),
      country: column('country'),
      referrer: column('referrer'),
      destination: column('destination'),
    },
  };
}

/** Makes one producer's batches, in order. */
export function newProducer() {
  const producer = randomUUID();
  let sequence = 0;
  return (quarter, clicks) => batchOf(producer, ++sequence, quarter, clicks);
}

export function plain(tally) {
  const lists = DIMENSIONS.map((name) => [name, Object.fromEntries(listOf(tally, name))]);
  return { clicks: tally.clicks, bots: tally.bots, ...Object.fromEntries(lists) };
}

/** What `plain` must give for these clicks, each with its `quarter`, worked out the slow way. */
export function expectedOf(clicks) {
  const people = clicks.filter(({ bot }) => !bot);
  const by = (nameOf) =>
    Object.fromEntries(
      people.map(nameOf).map((name, _, all) => [name, all.filter((other) => other === name).length]),
    );
  return {
    clicks: people.length,
    bots: clicks.length - people.length,
    quarters: by(({ quarter }) => quarter),
    countries: by(({ country }) => country || 'unknown'),
    referrers: by(({ referrer }) => referrer || 'direct'),
    devices: by(({ device = 'phone' }) => device),
    browsers: by(() => 'Safari'),
    systems: by(() => 'iOS'),
    destinations: by(({ destination }) => destination || 'default'),
  };
}

let tidiedAt = Date.now();

/** Runs everything that the store has put off, as if an hour had passed. */
export async function tidyUp(counts) {
  for (let round = 0; round < 2; round++) {
    tidiedAt += 3_600_000;
    while (await counts.tidy(tidiedAt));
  }
}

export async function dumpOf(dataset, changedSince = null) {
  const records = [];
  for await (const page of dataset.dump(changedSince)) records.push(...page);
  return JSON.parse(JSON.stringify(records));
}
