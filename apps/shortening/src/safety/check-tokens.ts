import { hashToken, MINUTE_MS, type Clock } from '@shorthop/platform';
import { createSigner } from './signer';
import type { Verdict } from './web-risk';

const LIFE_MS = 5 * MINUTE_MS;

export interface CheckTokens {
  issue(destination: string, verdict: Verdict): string;
  /** Null for a token that is stale, forged or for another destination, which is then checked as usual. */
  verdictOf(token: string | undefined, destination: string): Verdict | null;
}

export function createCheckTokens(secret: string, clock: Clock): CheckTokens {
  const signer = createSigner(secret, 'check token');
  return {
    issue: (destination, verdict) =>
      signer.seal([clock() + LIFE_MS, verdict, hashToken(destination)].join('.')),
    verdictOf(token, destination) {
      const [expiresAt, verdict, hash] = (token && signer.open(token)?.split('.')) || [];
      return Number(expiresAt) > clock() && hash === hashToken(destination) ? (verdict as Verdict) : null;
    },
  };
}
