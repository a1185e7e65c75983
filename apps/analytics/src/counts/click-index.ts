import { MAX_BATCH_CLICKS, QUARTER_HOUR_MS, type ClickBatch } from '@shorthop/contracts';
import { emptyTally, increase, type Counts, type Tally } from './tally';

const NONE = -1;
const [AGENT, OWNER, COUNTRY, REFERRER, DESTINATION, FIELDS] = [0, 1, 2, 3, 4, 5];

interface IndexedBatch extends Pick<ClickBatch, 'names' | 'agents'> {
  quarter: number;
  /** Each click's positions, side by side. */
  fields: Uint16Array;
  /** For each click, the number of the same link's click before it. */
  previous: Int32Array;
}

/** Batches in memory, readable by link. A click takes 14 bytes, and is tallied only when someone asks. */
export interface ClickIndex {
  add(batch: ClickBatch): void;
  size(): { clicks: number; links: number };
  linkIds(): string[];
  ownerOf(linkId: string): string | null;
  /** Clicks by people. */
  total(linkId: string): number;
  /** By quarter hour since the epoch. */
  tallies(linkId: string): Map<number, Tally>;
  forget(linkId: string): void;
}

function tallyClick(tally: Tally, { names, agents, fields }: IndexedBatch, offset: number): void {
  const agent = agents[fields[offset + AGENT] ?? 0];
  if (!agent || agent.bot) {
    tally.bots++;
    return;
  }
  const lists = tally.lists as [Counts, Counts, Counts, Counts, Counts, Counts, Counts];
  const [, countries, referrers, devices, browsers, systems, destinations] = lists;
  tally.clicks++;
  increase(countries, names[fields[offset + COUNTRY] ?? 0] || 'unknown', 1);
  increase(referrers, names[fields[offset + REFERRER] ?? 0] || 'direct', 1);
  increase(devices, agent.device, 1);
  increase(browsers, agent.browser, 1);
  increase(systems, agent.system, 1);
  increase(destinations, names[fields[offset + DESTINATION] ?? 0] || 'default', 1);
}

export function createClickIndex(): ClickIndex {
  const batches: IndexedBatch[] = [];
  /** A click's number is its batch's times `MAX_BATCH_CLICKS`, plus its row. */
  const latest = new Map<string, number>();
  let clicks = 0;

  const batchOf = (click: number): IndexedBatch | undefined => batches[Math.floor(click / MAX_BATCH_CLICKS)];

  function forEachClick(linkId: string, visit: (batch: IndexedBatch, offset: number) => void): void {
    for (let click = latest.get(linkId) ?? NONE; click !== NONE;) {
      const batch = batchOf(click) as IndexedBatch;
      const row = click % MAX_BATCH_CLICKS;
      visit(batch, row * FIELDS);
      click = batch.previous[row] ?? NONE;
    }
  }

  return {
    add({ at, names, agents, columns }) {
      const firstClick = batches.length * MAX_BATCH_CLICKS;
      const fields = new Uint16Array(columns.link.length * FIELDS);
      const previous = new Int32Array(columns.link.length);
      columns.link.forEach((linkId, row) => {
        const offset = row * FIELDS;
        fields[offset + AGENT] = columns.agent[row] ?? 0;
        fields[offset + OWNER] = columns.owner[row] ?? 0;
        fields[offset + COUNTRY] = columns.country[row] ?? 0;
        fields[offset + REFERRER] = columns.referrer[row] ?? 0;
        fields[offset + DESTINATION] = columns.destination[row] ?? 0;
        previous[row] = latest.get(linkId) ?? NONE;
        latest.set(linkId, firstClick + row);
      });
      batches.push({ quarter: Math.floor(at / QUARTER_HOUR_MS), names, agents, fields, previous });
      clicks += columns.link.length;
    },
    size: () => ({ clicks, links: latest.size }),
    linkIds: () => [...latest.keys()],
    ownerOf(linkId) {
      const click = latest.get(linkId) ?? NONE;
      const batch = batchOf(click);
      return batch?.names[batch.fields[(click % MAX_BATCH_CLICKS) * FIELDS + OWNER] ?? 0] || null;
    },
    total(linkId) {
      let people = 0;
      forEachClick(linkId, ({ agents, fields }, offset) => {
        if (!agents[fields[offset + AGENT] ?? 0]?.bot) people++;
      });
      return people;
    },
    tallies(linkId) {
      const tallies = new Map<number, Tally>();
      forEachClick(linkId, (batch, offset) => {
        let tally = tallies.get(batch.quarter);
        if (!tally) tallies.set(batch.quarter, (tally = emptyTally()));
        tallyClick(tally, batch, offset);
      });
      for (const [
        quarter,
        {
          clicks: people,
          lists: [quarters],
        },
      ] of tallies) {
        if (people > 0) quarters?.set(String(quarter), people);
      }
      return tallies;
    },
    forget: (linkId) => void latest.delete(linkId),
  };
}
