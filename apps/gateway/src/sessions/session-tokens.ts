import { randomUUID } from 'node:crypto';
import { DAY_MS, deriveKey, HOUR_MS, SECOND_MS, type Clock } from '@shorthop/platform';
import jwt from 'jsonwebtoken';
import type { Session } from './session-store';

export const SESSION_LIFE_MS = 30 * DAY_MS;

const ISSUER = 'shorthop';
const lifeMs = { api: HOUR_MS, cookie: SESSION_LIFE_MS, refresh: SESSION_LIFE_MS };

/** The kind is the JWT's audience, so that a refresh token, say, cannot be used as an API token. */
export type TokenKind = keyof typeof lifeMs;

export type SessionTokens = ReturnType<typeof createSessionTokens>;

export function createSessionTokens(secret: string, clock: Clock) {
  const key = deriveKey(secret, 'sessions');
  const nowSeconds = (): number => Math.floor(clock() / SECOND_MS);

  return {
    sign: (kind: TokenKind, { id, accountId }: Pick<Session, 'id' | 'accountId'>): string =>
      jwt.sign({ sid: id, iat: nowSeconds() }, key, {
        algorithm: 'HS256',
        issuer: ISSUER,
        audience: kind,
        subject: accountId,
        jwtid: randomUUID(),
        expiresIn: lifeMs[kind] / SECOND_MS,
      }),
    /** Null unless we signed this token, as this kind, and it has not expired. */
    sessionIdIn(kind: TokenKind, token: string): string | null {
      try {
        const { sid, exp } = jwt.verify(token, key, {
          algorithms: ['HS256'],
          issuer: ISSUER,
          audience: kind,
          clockTimestamp: nowSeconds(),
        }) as { sid: string; exp?: number };
        return exp === undefined ? null : sid;
      } catch {
        return null;
      }
    },
  };
}
