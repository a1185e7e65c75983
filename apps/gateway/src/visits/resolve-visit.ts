import type { FinalOutcome, Visit } from '@shorthop/contracts';
import type { RequestHead } from '../sessions/session-cookie';
import type { VisitBatches } from './visit-batches';
import type { ChargedBucket, VisitLimiter } from './visit-limiter';

interface Limited {
  kind: 'limited';
  waitMs: number;
}

export type VisitResult = FinalOutcome | Limited;

/** Takes a visit through the rate limit to the redirect service, and calls `done` once. */
export type ResolveVisit = (
  request: RequestHead,
  addressKey: string,
  visit: Visit,
  done: (result: VisitResult) => void,
) => void;

// Far past any code, even 64 emoji of several characters each.
const MAX_CODE_LENGTH = 1024;

export function createResolveVisit(limiter: VisitLimiter, batches: VisitBatches): ResolveVisit {
  function ask(visit: Visit, charged: ChargedBucket, done: (result: VisitResult) => void): void {
    const onOutcome = (outcome: FinalOutcome): void => {
      if (outcome.kind === 'unknown') limiter.chargeForUnknownCode(charged);
      done(outcome);
    };
    if (visit.code.length > MAX_CODE_LENGTH) onOutcome({ kind: 'unknown' });
    else batches.add(visit, onOutcome);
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
