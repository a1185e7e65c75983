import { randomUUID } from 'node:crypto';
import { DAY_MS, deriveKey, HOUR_MS, SECOND_MS, type Clock } from '@shorthop/platform';
import jwt from 'jsonwebtoken';
import type { Session } from './session-store';

export const SESSION_LIFE_MS = 30 * DAY_MS;

const ISSUER = 'shorthop';
const lifeMs = { api: HOUR_MS, cookie: SESSION_LIFE_MS, refresh: SESSION_LIFE_MS };

/** Each kind is its own audience, so none can stand in for another. */
export type TokenKind = keyof typeof lifeMs;

export interface SessionTokens {
  sign(kind: TokenKind, session: Pick<Session, 'id' | 'accountId'>): string;
  /** Null unless we signed this token, as this kind, and it has not expired. */
  sessionIdIn(kind: TokenKind, token: string): string | null;
}

export function createSessionTokens(secret: string, clock: Clock): SessionTokens {
  const key = deriveKey(secret, 'sessions');
  const nowSeconds = (): number => Math.floor(clock() / SECOND_MS);

  return {
    sign: (kind, { id, accountId }) =>
      jwt.sign({ sid: id, iat: nowSeconds() }, key, {
        algorithm: 'HS256',
        issuer: ISSUER,
        audience: kind,
        subject: accountId,
        jwtid: randomUUID(),
        expiresIn: lifeMs[kind] / SECOND_MS,
      }),
    sessionIdIn(kind, token) {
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
