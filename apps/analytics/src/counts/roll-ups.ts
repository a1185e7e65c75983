import { DIMENSIONS, emptyTally, LIST, type Tally } from './tally';

/** Spans are in quarter hours. Days are UTC's. */
export const QUARTER = 1;
const DAY = 96;
export const ALL_TIME = 0;

/** Which tally: whose clicks, over which time. */
export interface TallyKey {
  /** A link's id, or `@` and an account's. */
  subject: string;
  /** The account that a link's clicks also count for. */
  owner: string | null;
  span: number;
  /** Quarter hours since the epoch. */
  start: number;
}

/** Quarter hours since the epoch, up to but not including `to`. */
export interface QuarterRange {
  from: number;
  to: number;
}

export function accountSubject(ownerId: string): string {
  return `@${ownerId}`;
}

function isAccount(subject: string): boolean {
  return subject.startsWith('@');
}

export function idOf({ subject, span, start }: Omit<TallyKey, 'owner'>): string {
  return `${subject} ${span} ${String(start).padStart(9, '0')}`;
}

export function emptyTallyFor({ subject, span }: TallyKey): Tally {
  if (span === ALL_TIME) return emptyTally(0);
  return emptyTally(isAccount(subject) ? LIST.destinations : DIMENSIONS.length);
}

/** The account's tally that holds this link's. */
export function accountKeyOf({ owner, span, start }: TallyKey): TallyKey | null {
  return owner === null || span === ALL_TIME
    ? null
    : { subject: accountSubject(owner), owner: null, span, start };
}

/** Where clicks go next. A link's quarter hour feeds its day, which feeds its total; both feed its account's. */
export function rollUpsOf(key: TallyKey): TallyKey[] {
  const { subject, owner, span, start } = key;
  if (isAccount(subject) || span === ALL_TIME) return [];
  const longer =
    span === QUARTER
      ? { subject, owner, span: DAY, start: start - (start % DAY) }
      : { subject, owner: null, span: ALL_TIME, start: 0 };
  const account = accountKeyOf(key);
  return account ? [longer, account] : [longer];
}

/** The fewest tallies that cover a range exactly: whole days, and quarter hours at each end. */
export function cover({ from, to }: QuarterRange): (QuarterRange & { span: number })[] {
  const firstDay = Math.ceil(from / DAY) * DAY;
  const endOfDays = Math.floor(to / DAY) * DAY;
  if (firstDay >= endOfDays) return [{ span: QUARTER, from, to }];
  return [
    { span: QUARTER, from, to: firstDay },
    { span: DAY, from: firstDay, to: endOfDays },
    { span: QUARTER, from: endOfDays, to },
  ].filter((part) => part.from < part.to);
}
