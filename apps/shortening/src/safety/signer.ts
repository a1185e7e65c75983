import { createHmac, timingSafeEqual } from 'node:crypto';
import { deriveKey } from '@shorthop/platform';

export interface Signer {
  signatureOf(text: string): string;
  /** The text, readable, with its signature. */
  seal(text: string): string;
  /** Null unless we sealed it, for this purpose. */
  open(token: string): string | null;
}

export function createSigner(secret: string, purpose: string): Signer {
  const key = deriveKey(secret, purpose);
  const signatureOf = (text: string): string => createHmac('sha256', key).update(text).digest('base64url');
  const seal = (text: string): string => `${text}.${signatureOf(text)}`;
  return {
    signatureOf,
    seal,
    open(token) {
      const text = token.slice(0, token.lastIndexOf('.'));
      const [given, expected] = [Buffer.from(token), Buffer.from(seal(text))];
      return given.length === expected.length && timingSafeEqual(given, expected) ? text : null;
    },
  };
}
