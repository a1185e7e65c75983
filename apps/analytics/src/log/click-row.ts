import { FILTER_NAMES, type Agent, type ClickBatch } from '@shorthop/contracts';

export const DIMENSIONS = [...FILTER_NAMES, 'destination'] as const;
export type Dimension = (typeof DIMENSIONS)[number];

/** The name that each list shows for a click that has none. */
export const UNNAMED = {
  country: 'unknown',
  city: 'unknown',
  referrer: 'direct',
  device: 'unknown',
  browser: 'other',
  system: 'unknown',
  source: 'link',
  destination: 'default',
} satisfies Record<Dimension, string>;

/** What identifies a row, however often and in whatever order its batch arrives. */
export interface ClickId {
  producer: string;
  sequence: number;
  position: number;
}

/** One row of the click log, in every store and in backups. Its dimensions hold the names that the lists show. */
export interface ClickRow extends ClickId, Record<Dimension, string> {
  /**
   * `click` is one click. The others come from format 1's tallies, stand for `weight` clicks of a quarter hour, and are
   * never listed. Those of a `tally` row all had its names. A `mixed` row's names only add up to the right lists: which
   * went together is unknown, so no filter may judge it.
   */
  kind: 'click' | 'tally' | 'mixed';
  weight: number;
  at: number;
  linkId: string;
  /** Null for an anonymous link. */
  workspaceId: string | null;
  bot: boolean;
  /** A 48-bit hash that is the same for one person, link and UTC day. 0 if it is not known. */
  visitor: number;
}

export function rowsOfBatch({ producer, sequence, at, names, agents, columns }: ClickBatch): ClickRow[] {
  return columns.link.map((linkId, position) => {
    const nameIn = (column: number[] | undefined): string | undefined =>
      column && names[column[position] ?? 0];
    const { bot, device, browser, system } = agents[columns.agent[position] ?? 0] as Agent;
    return {
      kind: 'click',
      producer,
      sequence,
      position,
      weight: 1,
      at: at + (columns.delay?.[position] ?? 0),
      linkId,
      workspaceId: nameIn(columns.owner) || null,
      bot,
      visitor: columns.visitor?.[position] ?? 0,
      country: nameIn(columns.country) || UNNAMED.country,
      city: nameIn(columns.city) || UNNAMED.city,
      referrer: nameIn(columns.referrer) || UNNAMED.referrer,
      device,
      browser,
      system,
      source: nameIn(columns.source) || UNNAMED.source,
      destination: nameIn(columns.destination) || UNNAMED.destination,
    };
  });
}
