import type { FinalOutcome, Visit } from '@shorthop/contracts';
import type { RequestHead } from '../sessions/session-cookie';
import type { VisitBatches } from './visit-batches';
import type { Payer, VisitLimiter } from './visit-limiter';

interface Limited {
  kind: 'limited';
  waitMs: number;
}

export type Verdict = FinalOutcome | Limited;

/** Takes a visit through the rate limit to the redirect service, and calls `done` once. */
export type ResolveVisit = (
  request: RequestHead,
  addressKey: string,
  visit: Visit,
  done: (verdict: Verdict) => void,
) => void;

// Far past any code, even 64 emoji of several characters each.
const MAX_CODE_LENGTH = 1024;

export function createResolveVisit(limiter: VisitLimiter, batches: VisitBatches): ResolveVisit {
  function ask(visit: Visit, payer: Payer, done: (verdict: Verdict) => void): void {
    const onOutcome = (outcome: FinalOutcome): void => {
      if (outcome.kind === 'unknown') limiter.chargeForUnknownCode(payer);
      done(outcome);
    };
    if (visit.code.length > MAX_CODE_LENGTH) onOutcome({ kind: 'unknown' });
    else batches.ask(visit, onOutcome);
  }

  return (request, addressKey, visit, done) => {
    const waitMs = limiter.admitAddress(addressKey);
    if (waitMs === 0) {
      ask(visit, { allowance: 'address', key: addressKey }, done);
      return;
    }
    void limiter.admitAccount(request, addressKey).then((account) => {
      if (account) ask(visit, account, done);
      else done({ kind: 'limited', waitMs });
    });
  };
}
