/** What a link shows a visitor: its destination, or one of these. */
export const ABSENT = 'absent';
export const GONE = 'gone';

/** The status recorded for a request that got no answer at all. */
export const NO_ANSWER = 0;

/** How long the cache may stay stale once Redis and the store can both be reached. */
export const HEALS_WITHIN_MS = 2000;

export interface Operation {
  code: string;
  /** What a write asked for, or what a visit was shown. Null if a visit was shown nothing. */
  state: string | null;
  status: number;
  startedAt: number;
  endedAt: number;
  /** Why a write was refused. */
  detail?: string;
}

/** What clients did and saw, on one clock. Each link is written by one client, one write after another. */
export interface History {
  writes: Operation[];
  visits: Operation[];
  /** Times when Redis had lost writes, or had just come back, and repair was not yet due. */
  cacheTroubles: { from: number; until: number }[];
}

const isAcknowledged = ({ status }: Operation): boolean => status >= 200 && status < 300;
const isInDoubt = ({ status }: Operation): boolean => status === NO_ANSWER || status === 503;

function visibleFrom(write: Operation): number {
  if (!isAcknowledged(write)) return Infinity;
  return write.status === 202 ? write.endedAt + HEALS_WITHIN_MS : write.endedAt;
}

/** The newest write that had to be visible, any that raced with the visit, and any whose outcome nobody knows. */
function statesAllowed(visit: Operation, writes: Operation[]): (string | null)[] {
  const due = writes.findLastIndex((write) => visibleFrom(write) < visit.startedAt);
  const possible = writes.filter(
    (write, index) =>
      write.startedAt < visit.endedAt && (isInDoubt(write) || (isAcknowledged(write) && index >= due)),
  );
  return [...(due < 0 ? [ABSENT] : []), ...possible.map(({ state }) => state)];
}

/** Visits that were shown a state which their link no longer had, or never had. */
export function staleVisits({ writes, visits, cacheTroubles }: History): Operation[] {
  const writesOf = new Map<string, Operation[]>();
  for (const write of writes) writesOf.set(write.code, [...(writesOf.get(write.code) ?? []), write]);
  const isExcused = ({ startedAt, endedAt }: Operation): boolean =>
    cacheTroubles.some(({ from, until }) => endedAt > from && startedAt < until);

  return visits.filter(
    (visit) =>
      visit.state !== null &&
      !isExcused(visit) &&
      !statesAllowed(visit, writesOf.get(visit.code) ?? []).includes(visit.state),
  );
}

/** Requests that were neither served nor rightly refused. */
export function failures(operations: Operation[]): Operation[] {
  return operations.filter(({ status }) => ![200, 201, 202, 204, 302, 404, 410].includes(status));
}

export function redirectsServed({ visits }: History): Operation[] {
  return visits.filter(({ status }) => status === 302);
}

export function statusesOf(operations: Operation[]): number[] {
  return [...new Set(operations.map(({ status }) => status))].sort();
}
