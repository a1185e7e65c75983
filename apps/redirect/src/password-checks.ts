import { hashToken, MINUTE_MS, passwordMatches } from '@shorthop/platform';
import { LRUCache } from 'lru-cache';

/** Keeps verdicts briefly: a hash can outlast one batch, and a room full of people types the same password. */
export interface PasswordChecks {
  check(password: string, hash: string): Promise<void>;
  /** Undefined until `check` has finished. */
  verdict(password: string, hash: string): boolean | undefined;
}

export function createPasswordChecks(): PasswordChecks {
  const verdicts = new LRUCache<string, boolean, { password: string; hash: string }>({
    max: 1000,
    ttl: MINUTE_MS,
    fetchMethod: (_key, _stale, { context }) => passwordMatches(context.password, context.hash),
  });
  const keyOf = (password: string, hash: string): string => hashToken(hash + password);

  return {
    async check(password, hash) {
      await verdicts.fetch(keyOf(password, hash), { context: { password, hash } });
    },
    verdict: (password, hash) => verdicts.get(keyOf(password, hash)),
  };
}
