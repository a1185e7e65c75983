import { createHash, createSecretKey, hkdfSync, randomBytes, type KeyObject } from 'node:crypto';

/** Each use of the secret gets its own key, so that a signature made for one is worthless to another. */
export function deriveKey(secret: string, purpose: string): KeyObject {
  return createSecretKey(Buffer.from(hkdfSync('sha256', secret, 'shorthop', purpose, 32)));
}

export function randomToken(prefix = ''): string {
  return prefix + randomBytes(32).toString('base64url');
}

/** Tokens are long and random, so a fast hash is enough to make a stolen store useless. */
export function hashToken(token: string): string {
  return createHash('sha256').update(token).digest('base64url');
}
