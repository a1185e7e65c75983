import { QUARTER_HOUR_MS, type Agent, type ClickBatch } from '@shorthop/contracts';
import { increase, LIST, type Counts, type Tally } from './tally';

export const NONE = -1;
const [AGENT, COUNTRY, REFERRER, DESTINATION, FIELDS] = [0, 1, 2, 3, 4];

export interface IndexedBatch extends Pick<ClickBatch, 'names' | 'agents'> {
  quarter: number;
  /** Each click's positions, side by side. */
  fields: Uint16Array;
  /** For each click, its link's number. */
  links: Int32Array;
  /** For each click, the number of the same link's click before it. */
  previous: Int32Array;
}

function tallyField(
  tally: Tally,
  batch: IndexedBatch,
  field: number,
  position: number,
  clicks: number,
): void {
  const list = (index: number): Counts => tally.lists[index] as Counts;
  if (field === COUNTRY) increase(list(LIST.countries), batch.names[position] || 'unknown', clicks);
  else if (field === REFERRER) increase(list(LIST.referrers), batch.names[position] || 'direct', clicks);
  else if (field === DESTINATION)
    increase(list(LIST.destinations), batch.names[position] || 'default', clicks);
  else {
    const { device, browser, system } = batch.agents[position] as Agent;
    increase(list(LIST.devices), device, clicks);
    increase(list(LIST.browsers), browser, clicks);
    increase(list(LIST.systems), system, clicks);
  }
}

export function tallyPeople(tally: Tally, quarter: number, people: number): void {
  tally.clicks += people;
  if (people > 0) increase(tally.lists[LIST.quarters] as Counts, String(quarter), people);
}

export function isBot({ agents, fields }: IndexedBatch, row: number): boolean {
  return (agents[fields[row * FIELDS + AGENT] ?? 0] as Agent).bot;
}

/** Counts positions first and names them once, which suits many clicks. Links at `NONE` are not wanted. */
export function tallyBatch(sum: Tally, batch: IndexedBatch, peopleByLink: Int32Array): void {
  const byPosition = new Int32Array(Math.max(batch.names.length, batch.agents.length) * FIELDS);
  let people = 0;
  for (let row = 0; row < batch.links.length; row++) {
    const link = batch.links[row] ?? 0;
    const peopleSoFar = peopleByLink[link] ?? NONE;
    if (peopleSoFar === NONE) continue;
    if (isBot(batch, row)) {
      sum.bots++;
      continue;
    }
    people++;
    peopleByLink[link] = peopleSoFar + 1;
    for (let field = 0; field < FIELDS; field++) {
      const slot = (batch.fields[row * FIELDS + field] ?? 0) * FIELDS + field;
      byPosition[slot] = (byPosition[slot] ?? 0) + 1;
    }
  }
  tallyPeople(sum, batch.quarter, people);
  byPosition.forEach((clicks, slot) => {
    if (clicks > 0) tallyField(sum, batch, slot % FIELDS, Math.floor(slot / FIELDS), clicks);
  });
}

/** For a person's click. The total and the series are left to `tallyPeople`. */
export function tallyRow(tally: Tally, batch: IndexedBatch, row: number): void {
  for (let field = 0; field < FIELDS; field++) {
    tallyField(tally, batch, field, batch.fields[row * FIELDS + field] ?? 0, 1);
  }
}

/** Leaves `links` and `previous` for the index to fill. */
export function compactBatch({ at, names, agents, columns }: ClickBatch): IndexedBatch {
  const rows = columns.link.length;
  const fields = new Uint16Array(rows * FIELDS);
  for (let row = 0; row < rows; row++) {
    fields[row * FIELDS + AGENT] = columns.agent[row] ?? 0;
    fields[row * FIELDS + COUNTRY] = columns.country[row] ?? 0;
    fields[row * FIELDS + REFERRER] = columns.referrer[row] ?? 0;
    fields[row * FIELDS + DESTINATION] = columns.destination[row] ?? 0;
  }
  const quarter = Math.floor(at / QUARTER_HOUR_MS);
  return { quarter, names, agents, fields, links: new Int32Array(rows), previous: new Int32Array(rows) };
}
