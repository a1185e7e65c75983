import type { ClickRecorder } from '@shorthop/clicks';
import type { Click, RedirectService, Visit, VisitOutcome } from '@shorthop/contracts';
import type { RouteSource } from '@shorthop/links';
import { monotonicClock, TIMED_OUT, UnavailableError, withDeadline, type Clock } from '@shorthop/platform';
import { findRoutes, spellingsOfAliases, type Finding } from './find-routes';
import { createJudge } from './judge';
import { createPasswordChecks } from './password-checks';

export interface RedirectParts {
  routes: RouteSource;
  clicks: Pick<ClickRecorder, 'record'>;
  clock: Clock;
}

// Well inside the call's deadline, or a frozen store would make this service look frozen too.
const MAX_WAIT_MS = 600;

function isPending({ kind }: VisitOutcome): boolean {
  return kind === 'pending';
}

export function createRedirect({ routes, clicks, clock }: RedirectParts): RedirectService {
  const passwords = createPasswordChecks();
  const judge = createJudge(passwords);

  function judgeAll(
    visits: Visit[],
    findings: Finding[],
    deadlineAt: number,
    sentOn: Click[],
  ): VisitOutcome[] {
    const now = clock();
    if (now > deadlineAt) return visits.map(() => ({ kind: 'late' }));
    return visits.map((visit, index) => judge(visit, findings[index], now, sentOn));
  }

  async function checkPasswords(visits: Visit[], findings: Finding[]): Promise<void> {
    await Promise.all(
      visits.map(async ({ password, guesser }, index) => {
        const hash = findings[index]?.options?.passwordHash;
        if (hash && password !== undefined) await passwords.check(password, hash, guesser);
      }),
    );
  }

  /** Does the slow work that a first look left open: hashing passwords and reading the store. */
  async function investigate(visits: Visit[], firstLook: Finding[]): Promise<Finding[]> {
    await checkPasswords(visits, firstLook);
    if (!firstLook.includes(undefined)) return firstLook;
    const findings = await findRoutes(visits, routes);
    routes.cache?.keepUnknown(spellingsOfAliases(visits, findings));
    await checkPasswords(visits, findings);
    return findings;
  }

  async function decide(visits: Visit[], deadlineAt: number, sentOn: Click[]): Promise<VisitOutcome[]> {
    const startedAt = monotonicClock();
    let findings: Finding[] = [];
    try {
      findings = await findRoutes(visits, routes.cache ?? routes);
      const outcomes = judgeAll(visits, findings, deadlineAt, sentOn);
      // Slow work waits until it holds up nobody: the gateway asks again for the pending visits alone.
      if (!outcomes.every(isPending)) return outcomes;

      const waitMs = startedAt + MAX_WAIT_MS - monotonicClock();
      // After a timeout the work goes on, so that it is done when the gateway asks again.
      const found = await withDeadline(investigate(visits, findings), waitMs);
      return judgeAll(visits, found === TIMED_OUT ? findings : found, deadlineAt, sentOn);
    } catch (error) {
      if (!(error instanceof UnavailableError)) throw error;
      const outcomes = judgeAll(visits, findings, deadlineAt, sentOn);
      return outcomes.map((outcome) => (isPending(outcome) ? { kind: 'unavailable' } : outcome));
    }
  }

  function count(sentOn: Click[]): void {
    for (const click of sentOn) clicks.record(click);
  }

  return {
    async resolve({ visits, deadlineAt }, isAnswerTaken) {
      const sentOn: Click[] = [];
      const outcomes = await decide(visits, deadlineAt, sentOn);
      if (isAnswerTaken) void isAnswerTaken.then((isTaken) => count(isTaken ? sentOn : []));
      else count(sentOn);
      return outcomes;
    },
  };
}
