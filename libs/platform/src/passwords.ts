import bcrypt from 'bcrypt';
import { createFairQueue } from './fair-queue';
import { currentRequester, type Requester } from './requester';

const COST = 11;
const MAX_PASSWORD_BYTES = 72;

// One at a time, since bcrypt shares libuv's four threads with DNS and gzip, and the cores with redirects.
const hashing = createFairQueue({ name: 'password hashing', concurrency: 1, maxWaiting: 100 });

export function hashPassword(password: string): Promise<string> {
  return hashing(currentRequester(), () => bcrypt.hash(password, COST));
}

export async function passwordMatches(
  password: string,
  hash: string,
  requester: Requester = currentRequester(),
): Promise<boolean> {
  // bcrypt ignores what comes after its limit, so a longer guess could match a shorter password.
  if (Buffer.byteLength(password) > MAX_PASSWORD_BYTES) return false;
  return hashing(requester, () => bcrypt.compare(password, hash));
}
