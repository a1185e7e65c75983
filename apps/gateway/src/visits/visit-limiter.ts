import { monotonicClock, type Clock } from '@shorthop/platform';
import type { RequestHead } from '../sessions/session-cookie';
import { createTokenBuckets, type BucketSize, type TokenBuckets } from './token-buckets';

interface VisitAllowance extends BucketSize {
  /** In visits. */
  unknownCodeCost: number;
}

export interface VisitLimits {
  address: VisitAllowance;
  account: VisitAllowance;
}

/** Whose allowance a visit was taken from. */
export interface ChargedBucket {
  allowance: 'address' | 'account';
  key: string;
}

export interface VisitLimiter {
  /** 0 if the address may visit, else the milliseconds until it may. */
  admitAddress(addressKey: string): number;
  /** For an address that is over its limit: the account that pays instead, if the request names one that can. */
  admitAccount(request: RequestHead, addressKey: string): Promise<ChargedBucket | null>;
  chargeForUnknownCode(charged: ChargedBucket): void;
}

export type AccountIdOf = (request: RequestHead) => Promise<string | null>;

// Reading credentials costs a store read, so an address that sends bad ones soon has them ignored.
const FAILED_CREDENTIALS = { perMinute: 60, capacity: 60 };
const MAX_CREDENTIAL_READS = 1000;
const FEW_ROWS = 1 << 12;

export const noVisitLimiter: VisitLimiter = {
  admitAddress: () => 0,
  admitAccount: async () => null,
  chargeForUnknownCode: () => undefined,
};

export function createVisitLimiter(
  limits: VisitLimits,
  accountIdOf: AccountIdOf,
  clock: Clock = monotonicClock,
): VisitLimiter {
  const buckets: Record<ChargedBucket['allowance'], TokenBuckets> = {
    address: createTokenBuckets(limits.address),
    account: createTokenBuckets(limits.account, FEW_ROWS),
  };
  const failedCredentials = createTokenBuckets(FAILED_CREDENTIALS, FEW_ROWS);
  let credentialReads = 0;

  function mayReadCredentials({ headers }: RequestHead, addressKey: string): boolean {
    if (headers.authorization === undefined && headers.cookie === undefined) return false;
    return credentialReads < MAX_CREDENTIAL_READS && failedCredentials.waitMs(addressKey, clock()) === 0;
  }

  return {
    admitAddress: (addressKey) => buckets.address.take(addressKey, clock()),

    async admitAccount(request, addressKey) {
      if (!mayReadCredentials(request, addressKey)) return null;
      credentialReads += 1;
      // Credentials that are wrong, or cannot be checked just now, leave the visitor anonymous.
      const accountId = await accountIdOf(request).catch(() => null);
      credentialReads -= 1;
      if (accountId !== null && buckets.account.take(accountId, clock()) === 0) {
        return { allowance: 'account', key: accountId };
      }
      failedCredentials.charge(addressKey, 1, clock());
      return null;
    },

    chargeForUnknownCode({ allowance, key }) {
      buckets[allowance].charge(key, limits[allowance].unknownCodeCost - 1, clock());
    },
  };
}
