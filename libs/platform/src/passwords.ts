import bcrypt from 'bcrypt';
import { bulkhead, isBulkheadRejectedError } from 'cockatiel';
import { UnavailableError } from './errors';

const COST = 11;
const MAX_PASSWORD_BYTES = 72;

// bcrypt shares libuv's four threads with DNS and gzip, and the cores with redirects.
const hashing = bulkhead(1, 100);

async function inTurn<T>(hash: () => Promise<T>): Promise<T> {
  try {
    return await hashing.execute(hash);
  } catch (error) {
    throw isBulkheadRejectedError(error) ? new UnavailableError('password hashing', { cause: error }) : error;
  }
}

export function hashPassword(password: string): Promise<string> {
  return inTurn(() => bcrypt.hash(password, COST));
}

export async function passwordMatches(password: string, hash: string): Promise<boolean> {
  // bcrypt ignores what comes after its limit, so a longer guess could match a shorter password.
  if (Buffer.byteLength(password) > MAX_PASSWORD_BYTES) return false;
  return inTurn(() => bcrypt.compare(password, hash));
}
