import type { ClickRecorder } from '@shorthop/clicks';
import type { RedirectService, Visit, VisitOutcome } from '@shorthop/contracts';
import type { RouteSource } from '@shorthop/links';
import { UnavailableError, type Clock } from '@shorthop/platform';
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

/** Undefined if `work` takes longer. It goes on regardless, for whoever asks next. */
function within<T>(waitMs: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, Math.max(waitMs, 1), undefined);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export function createRedirect({ routes, clicks, clock }: RedirectParts): RedirectService {
  const passwords = createPasswordChecks();
  const judge = createJudge(clicks, passwords);

  function judgeAll(visits: Visit[], findings: Finding[], deadlineAt: number): VisitOutcome[] {
    const now = clock();
    if (now > deadlineAt) return visits.map(() => ({ kind: 'late' }));
    return visits.map((visit, index) => judge(visit, findings[index], now));
  }

  /** Reads the store and checks passwords, where the first look left something open. */
  async function investigate(visits: Visit[], firstLook: Finding[]): Promise<Finding[]> {
    let findings = firstLook;
    if (firstLook.includes(undefined)) {
      findings = await findRoutes(visits, routes);
      routes.cache?.keepUnknown(spellingsOfAliases(visits, findings));
    }
    await Promise.all(
      visits.map(async ({ password }, index) => {
        const hash = findings[index]?.options?.passwordHash;
        if (hash && password !== undefined) await passwords.check(password, hash);
      }),
    );
    return findings;
  }

  return {
    async resolve({ visits, deadlineAt }) {
      const startedAt = clock();
      try {
        const firstLook = await findRoutes(visits, routes.cache ?? routes);
        const outcomes = judgeAll(visits, firstLook, deadlineAt);
        // Slow work waits until it holds up nobody: the gateway asks again for the pending visits alone.
        if (outcomes.some(({ kind }) => kind !== 'pending')) return outcomes;

        const findings = await within(startedAt + MAX_WAIT_MS - clock(), investigate(visits, firstLook));
        return findings ? judgeAll(visits, findings, deadlineAt) : outcomes;
      } catch (error) {
        if (error instanceof UnavailableError) return visits.map(() => ({ kind: 'unavailable' }));
        throw error;
      }
    },
  };
}
