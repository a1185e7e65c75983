import { QUARTER_HOUR_MS } from '@shorthop/contracts';
import { DIMENSIONS, UNNAMED } from '../click-row';
import { timeOf, type RowDocument } from './row-documents';

type Counts<Key> = Map<Key, number>;

const BY_NAME = [...DIMENSIONS, 'linkClicks', 'linkVisitors', 'workspaceRows'] as const;
const BY_QUARTER = ['quarterClicks', 'quarterVisitors'] as const;
const TABLES = [...BY_NAME, ...BY_QUARTER];
/** A name takes about as much memory as this many visits. */
const VISITS_PER_NAME = 4;
const MAX_NAMES_IN_MEMORY = 1_000_000;

/** Rows added up. Every name is kept, so that sums of figures are exact. Quarters are counted from the epoch. */
export interface Figures {
  rows: number;
  bots: number;
  tables: Record<(typeof BY_NAME)[number], Counts<string>> &
    Record<(typeof BY_QUARTER)[number], Counts<number>>;
  /**
   * By link: visitor, quarter, visitor, quarter. A visitor's hash lasts a UTC day, so numbers of visitors can be added
   * only for whole days. Parts of a day keep the visitors themselves, until `countVisitors`.
   */
  visits: Map<string, number[]>;
  visitCount: number;
}

interface StoredFigures extends Pick<Figures, 'rows' | 'bots'> {
  /** Each as key, count, key, count. */
  tables: Record<string, unknown[]>;
  visits: [link: string, visits: number[]][];
}

export function emptyFigures(): Figures {
  const tables = Object.fromEntries(TABLES.map((name) => [name, new Map()])) as Figures['tables'];
  return { rows: 0, bots: 0, tables, visits: new Map(), visitCount: 0 };
}

export function isTooLarge({ tables, visitCount }: Figures): boolean {
  return (
    TABLES.reduce((sum, name) => sum + tables[name].size, visitCount / VISITS_PER_NAME) > MAX_NAMES_IN_MEMORY
  );
}

export function increase<Key>(counts: Counts<Key>, key: Key, amount: number): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

function addVisit(figures: Figures, link: string, visitor: number, quarter: number): void {
  const visits = figures.visits.get(link);
  if (visits) visits.push(visitor, quarter);
  else figures.visits.set(link, [visitor, quarter]);
  figures.visitCount++;
}

export function addRow(figures: Figures, row: RowDocument): void {
  const { tables } = figures;
  const weight = row.weight ?? 1;
  figures.rows++;
  increase(tables.workspaceRows, row.workspace ?? '', 1);
  if (row.bot) {
    figures.bots += weight;
    return;
  }
  const quarter = Math.floor(timeOf(row._id) / QUARTER_HOUR_MS);
  increase(tables.quarterClicks, quarter, weight);
  increase(tables.linkClicks, row.link, weight);
  for (const name of DIMENSIONS) increase(tables[name], row[name] ?? UNNAMED[name], weight);
  if (row.visitor) addVisit(figures, row.link, row.visitor, quarter);
}

/** Each visitor's first quarter. */
function firstVisits(visits: number[]): Map<number, number> {
  const first = new Map<number, number>();
  for (let index = 0; index < visits.length; index += 2) {
    const [visitor, quarter] = [visits[index] as number, visits[index + 1] as number];
    first.set(visitor, Math.min(quarter, first.get(visitor) ?? quarter));
  }
  return first;
}

export function countVisitors(figures: Figures): void {
  for (const [link, visits] of figures.visits) {
    const first = firstVisits(visits);
    increase(figures.tables.linkVisitors, link, first.size);
    for (const quarter of first.values()) increase(figures.tables.quarterVisitors, quarter, 1);
  }
  figures.visits.clear();
  figures.visitCount = 0;
}

export function serializeFigures({ rows, bots, tables, visits }: Figures): string {
  return JSON.stringify({
    rows,
    bots,
    tables: Object.fromEntries(TABLES.map((name) => [name, [...tables[name]].flat()])),
    visits: [...visits].map(([link, all]) => [link, [...firstVisits(all)].flat()]),
  } satisfies StoredFigures);
}

export function addSerialized(figures: Figures, text: string): void {
  const stored = JSON.parse(text) as StoredFigures;
  figures.rows += stored.rows;
  figures.bots += stored.bots;
  for (const name of TABLES) {
    const flat = stored.tables[name] ?? [];
    for (let index = 0; index < flat.length; index += 2)
      increase<unknown>(figures.tables[name], flat[index], flat[index + 1] as number);
  }
  for (const [link, visits] of stored.visits) {
    for (let index = 0; index < visits.length; index += 2)
      addVisit(figures, link, visits[index] as number, visits[index + 1] as number);
  }
}
