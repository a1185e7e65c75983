import { MAX_BATCH_CLICKS, type ClickBatch } from '@shorthop/contracts';
import {
  compactBatch,
  isBot,
  NONE,
  tallyBatch,
  tallyPeople,
  tallyRow,
  type IndexedBatch,
} from './indexed-batch';
import type { QuarterRange } from './roll-ups';
import { emptyTally, type Tally } from './tally';

interface IndexedLink {
  number: number;
  owner: string | null;
  people: number;
  /** A click's number is its batch's times `MAX_BATCH_CLICKS`, plus its row. */
  latestClick: number;
}

/** Batches in memory, readable by link. A click takes 16 bytes, and is tallied only when someone asks. */
export interface ClickIndex {
  add(batch: ClickBatch): void;
  size(): { clicks: number; links: number };
  linkIds(): string[];
  ownerOf(linkId: string): string | null;
  /** Clicks by people. */
  total(linkId: string): number;
  /** By quarter hour since the epoch. */
  tallies(linkId: string): Map<number, Tally>;
  /** Adds these links' clicks in a range to `sum`, and returns how many people each link had. */
  addTo(sum: Tally, linkIds: string[], range: QuarterRange): [linkId: string, clicks: number][];
  forget(linkId: string): void;
}

export function createClickIndex(): ClickIndex {
  const batches: IndexedBatch[] = [];
  const links = new Map<string, IndexedLink>();
  let linkCount = 0;
  let clickCount = 0;

  return {
    add(arrived) {
      const { names, columns } = arrived;
      const batch = compactBatch(arrived);
      columns.link.forEach((linkId, row) => {
        let link = links.get(linkId);
        if (!link) {
          link = {
            number: linkCount++,
            owner: names[columns.owner[row] ?? 0] || null,
            people: 0,
            latestClick: NONE,
          };
          links.set(linkId, link);
        }
        batch.links[row] = link.number;
        batch.previous[row] = link.latestClick;
        link.latestClick = batches.length * MAX_BATCH_CLICKS + row;
        if (!isBot(batch, row)) link.people++;
      });
      batches.push(batch);
      clickCount += columns.link.length;
    },
    size: () => ({ clicks: clickCount, links: links.size }),
    linkIds: () => [...links.keys()],
    ownerOf: (linkId) => links.get(linkId)?.owner ?? null,
    total: (linkId) => links.get(linkId)?.people ?? 0,
    tallies(linkId) {
      const tallies = new Map<number, Tally>();
      const people = new Map<number, number>();
      for (let click = links.get(linkId)?.latestClick ?? NONE; click !== NONE;) {
        const batch = batches[Math.floor(click / MAX_BATCH_CLICKS)] as IndexedBatch;
        const row = click % MAX_BATCH_CLICKS;
        click = batch.previous[row] ?? NONE;
        let tally = tallies.get(batch.quarter);
        if (!tally) tallies.set(batch.quarter, (tally = emptyTally()));
        if (isBot(batch, row)) {
          tally.bots++;
          continue;
        }
        people.set(batch.quarter, (people.get(batch.quarter) ?? 0) + 1);
        tallyRow(tally, batch, row);
      }
      for (const [quarter, tally] of tallies) tallyPeople(tally, quarter, people.get(quarter) ?? 0);
      return tallies;
    },
    addTo(sum, linkIds, { from, to }) {
      const wanted = linkIds.flatMap((linkId) => {
        const link = links.get(linkId);
        return link ? [{ linkId, number: link.number }] : [];
      });
      if (wanted.length === 0) return [];
      const peopleByLink = new Int32Array(linkCount).fill(NONE);
      for (const { number } of wanted) peopleByLink[number] = 0;
      for (const batch of batches) {
        if (batch.quarter >= from && batch.quarter < to) tallyBatch(sum, batch, peopleByLink);
      }
      return wanted.map(({ linkId, number }) => [linkId, peopleByLink[number] ?? 0]);
    },
    forget: (linkId) => void links.delete(linkId),
  };
}
