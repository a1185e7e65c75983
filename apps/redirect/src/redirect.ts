import type { ClickRecorder } from '@shorthop/clicks';
import type { Click, DomainSource, RedirectService, Visit, VisitOutcome } from '@shorthop/contracts';
import {
  matchPaths,
  UNCACHED,
  type PathMatch,
  type RouteCache,
  type RouteSource,
  type UseSpender,
} from '@shorthop/links';
import { monotonicClock, TIMED_OUT, UnavailableError, withDeadline, type Clock } from '@shorthop/platform';
import { decideVisit } from './decide-visit';
import { createPasswordChecks, type PasswordChecks } from './password-checks';
import { createUseChecks, type UseChecks } from './use-checks';

interface RedirectParts {
  routes: RouteSource;
  domainSource: DomainSource;
  useCounters: UseSpender;
  clicks: Pick<ClickRecorder, 'record' | 'recordIf'>;
  clock: Clock;
}

interface BatchParts extends Pick<RedirectParts, 'routes' | 'clock'> {
  passwords: PasswordChecks;
  uses: UseChecks;
}

// Well inside the call's deadline, or a frozen store would make this service look frozen too.
const MAX_WAIT_MS = 600;

/** Enough for a forgiven spelling or a short forwarded path. Visitors can make up longer ones without end. */
const MAX_KEPT_MISSES = 12;

function findRoutes(visits: Visit[], source: Pick<RouteCache, 'routes'>): Promise<PathMatch[]> {
  return matchPaths(visits, (ids) => source.routes(ids));
}

/** What must stay cached as unknown for a path such as `/Menu` to find its link without the store. */
function missesToKeep(match: PathMatch): string[] {
  const missed = (match.kind === 'found' && match.missed) || [];
  return missed.length <= MAX_KEPT_MISSES ? missed : [];
}

const isPending = ({ kind }: VisitOutcome): boolean => kind === 'pending';

/** Queues every guess, and waits for the first verdict only: one guesser's long queue must not delay another's answer. */
async function checkPasswords(
  passwords: PasswordChecks,
  visits: Visit[],
  results: PathMatch[],
): Promise<void> {
  const checks = visits.flatMap(({ password, guesser }, index) => {
    const result = results[index];
    const hash = result?.kind === 'found' && result.route.options?.passwordHash;
    return hash && password !== undefined ? [passwords.check(password, hash, guesser)] : [];
  });
  if (checks.length > 0) await Promise.race(checks);
}

/** Hashes the passwords, waits for the use counters, and reads from the store what the cache lacked. */
async function doSlowWork(
  { routes, passwords, uses }: BatchParts,
  visits: Visit[],
  cached: PathMatch[],
): Promise<PathMatch[]> {
  await checkPasswords(passwords, visits, cached);
  await uses.untilAnswered(visits);
  if (!cached.includes(UNCACHED)) return cached;
  const results = await findRoutes(visits, routes);
  routes.cache?.keepUnknown(results.flatMap(missesToKeep));
  await checkPasswords(passwords, visits, results);
  return results;
}

/** Adds a click to `clicks` for each visit that is redirected. */
async function decideBatch(
  parts: BatchParts,
  visits: Visit[],
  deadlineAt: number,
  clicks: Click[],
): Promise<VisitOutcome[]> {
  const { routes, passwords, uses, clock } = parts;
  const startedAt = monotonicClock();
  let results: PathMatch[] = [];
  function decideAll(): VisitOutcome[] {
    const batch = { now: clock(), passwords, uses, clicks };
    if (batch.now > deadlineAt) return visits.map(() => ({ kind: 'late' }));
    return visits.map((visit, index) => decideVisit(visit, results[index] ?? UNCACHED, batch));
  }

  try {
    results = await findRoutes(visits, routes.cache ?? routes);
    const outcomes = decideAll();
    // Slow work must not delay the visits that are decided. The gateway sends the pending ones again, alone.
    if (!outcomes.every(isPending)) return outcomes;

    const waitMs = startedAt + MAX_WAIT_MS - monotonicClock();
    // After a timeout the work goes on, so that it is done when the gateway asks again.
    const found = await withDeadline(doSlowWork(parts, visits, results), waitMs);
    if (found !== TIMED_OUT) results = found;
    return decideAll();
  } catch (error) {
    if (!(error instanceof UnavailableError)) throw error;
    return decideAll().map((outcome) => (isPending(outcome) ? { kind: 'unavailable' } : outcome));
  }
}

export function createRedirect({
  routes,
  domainSource,
  useCounters,
  clicks: recorder,
  clock,
}: RedirectParts): RedirectService {
  const parts = { routes, clock, passwords: createPasswordChecks(), uses: createUseChecks(useCounters) };

  return {
    ...domainSource,
    async resolve({ visits, deadlineAt }, isAnswerReceived) {
      const clicks: Click[] = [];
      const outcomes = await decideBatch(parts, visits, deadlineAt, clicks);
      if (isAnswerReceived) recorder.recordIf(isAnswerReceived, clicks);
      else for (const click of clicks) recorder.record(click);
      return outcomes;
    },
  };
}
