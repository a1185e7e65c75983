import { hashToken } from '@shorthop/platform';
import { Secret, TOTP } from 'otpauth';

const RECOVERY_CODES = 10;

/** SHA-1, six digits and 30 seconds: the library's defaults, and all that some authenticator apps can do. */
const totpOf = (secret: string, names?: { issuer: string; label: string }): TOTP =>
  new TOTP({ secret: Secret.fromBase32(secret), ...names });

/** People type codes in groups, in either case, and on keyboards that give full-width digits. */
const normalized = (code: string): string =>
  code
    .normalize('NFKC')
    .replace(/[\s\p{Pd}]/gu, '')
    .toUpperCase();

export function newSecret(): string {
  return new Secret({ size: 20 }).base32;
}

export function otpauthUrlOf(secret: string, email: string, publicUrl: string): string {
  // A colon would end the issuer early, so the port and an IPv6 address's colons are left out.
  const issuer = `Shorthop ${new URL(publicUrl).hostname.replaceAll(':', '')}`;
  return totpOf(secret, { issuer, label: email }).toString();
}

/** The 30-second step that a code belongs to. Null unless that is the current one or a neighbour. */
export function stepOf(code: string, secret: string, now: number): number | null {
  const token = normalized(code);
  if (!/^\d{6}$/.test(token)) return null;
  const totp = totpOf(secret);
  const delta = totp.validate({ token, timestamp: now, window: 1 });
  return delta === null ? null : totp.counter({ timestamp: now }) + delta;
}

export function recoveryHashOf(code: string): string {
  return hashToken(normalized(code));
}

/** Each has 80 random bits, too many to guess or to find from its hash. */
export function newRecoveryCodes(): string[] {
  return Array.from({ length: RECOVERY_CODES }, () =>
    new Secret({ size: 10 }).base32.toLowerCase().replace(/.{4}(?!$)/g, '$&-'),
  );
}
