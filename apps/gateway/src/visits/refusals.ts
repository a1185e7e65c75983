import { Problem, type ProblemCode, type Refusal } from '@shorthop/contracts';
import { SECOND_MS } from '@shorthop/platform';
import type { Verdict } from './resolve-visit';

const RETRY_UNAVAILABLE_SECONDS = 2;

const refusals: Record<Refusal, [ProblemCode, string]> = {
  unknown: [
    'link_not_found',
    'No link has this code. Check it for a typing mistake; letter case can matter.',
  ],
  expired: ['link_expired', 'This link has expired. Ask whoever shared it for a new one.'],
  deleted: ['link_deleted', 'This link was deleted by its owner. Ask whoever shared it for a new one.'],
  blocked: [
    'link_blocked',
    'This link was blocked because it may be unsafe or broke the rules of this service.',
  ],
  locked: [
    'password_required',
    'This link is protected. Post its password to the short URL, as the form field "password".',
  ],
  unavailable: ['unavailable', 'This link cannot be looked up right now. Try again in a moment.'],
};

export function problemOf(verdict: Exclude<Verdict, { kind: 'found' }>): Problem {
  if (verdict.kind === 'limited') {
    const retryAfterSeconds = Math.ceil(verdict.waitMs / SECOND_MS);
    return new Problem(
      'rate_limited',
      `Too many visits came from your network. Try again in ${retryAfterSeconds} s.`,
      {
        retryAfterSeconds,
      },
    );
  }
  const [code, detail] = refusals[verdict.kind];
  return new Problem(
    code,
    detail,
    code === 'unavailable' ? { retryAfterSeconds: RETRY_UNAVAILABLE_SECONDS } : {},
  );
}
