import { hashToken, MINUTE_MS, type Clock } from '@shorthop/platform';
import { createSigner, type Signer } from './signer';

const LIFE_MS = 5 * MINUTE_MS;

/** A listed destination is refused, and so gets no token. */
export type PassingVerdict = 'safe' | 'unknown';

export function createCheckTokens(secret: string, clock: Clock) {
  const signer: Signer = createSigner(secret, 'check token');
  return {
    issue: (destination: string, verdict: PassingVerdict): string =>
      signer.sign([clock() + LIFE_MS, verdict, hashToken(destination)].join('.')),

    /** Null for a token that is stale, forged or for another destination, which is then checked as usual. */
    verdictOf(token: string | undefined, destination: string): PassingVerdict | null {
      const [expiresAt, verdict, hash] = (token && signer.verify(token)?.split('.')) || [];
      const isValid = Number(expiresAt) > clock() && hash === hashToken(destination);
      return isValid ? (verdict as PassingVerdict) : null;
    },
  };
}

export type CheckTokens = ReturnType<typeof createCheckTokens>;
