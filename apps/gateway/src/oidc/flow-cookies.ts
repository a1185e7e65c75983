import { deriveKey, MINUTE_MS, SECOND_MS, type Clock } from '@shorthop/platform';
import { parse } from 'cookie';
import type { CookieOptions, Request, Response } from 'express';
import jwt from 'jsonwebtoken';

const LIFE_MS = 15 * MINUTE_MS;
/** Enough for a few tabs. Without a bound, repeated starts would grow the Cookie header until it is refused. */
const MAX_COOKIES = 4;

export type FlowCookies<State extends object> = ReturnType<typeof createFlowCookies<State>>;

/**
 * Keeps the state of a sign-in in progress in the browser, signed, so that any gateway can go on with it and
 * strangers cannot fill a store. `id` tells one tab's sign-in from another's.
 */
export function createFlowCookies<State extends object>(
  purpose: string,
  publicUrl: string,
  secret: string,
  clock: Clock,
) {
  const key = deriveKey(secret, `single sign-on ${purpose}`);
  const secure = publicUrl.startsWith('https:');
  const prefix = `${secure ? '__Host-' : ''}shorthop_${purpose}_`;
  // Lax, since the way back from the provider is a navigation from another site.
  const options: CookieOptions = { httpOnly: true, sameSite: 'lax', secure, path: '/' };
  const nowSeconds = (): number => Math.floor(clock() / SECOND_MS);
  const cookiesOf = (request: Request): Record<string, string | undefined> =>
    parse(request.headers.cookie ?? '');

  return {
    write(response: Response, id: string, state: State): void {
      // Browsers send older cookies first.
      const earlier = Object.keys(cookiesOf(response.req)).filter(
        (name) => name.startsWith(prefix) && /^[\w-]+$/.test(name),
      );
      for (const name of earlier.slice(0, 1 - MAX_COOKIES)) response.clearCookie(name, options);
      const token = jwt.sign({ state, iat: nowSeconds() }, key, { expiresIn: LIFE_MS / SECOND_MS });
      response.cookie(prefix + id, token, { ...options, maxAge: LIFE_MS });
    },
    /** Null unless this browser has it, as we signed it, and it has not expired. */
    read(request: Request, id: string): State | null {
      try {
        const token = cookiesOf(request)[prefix + id] ?? '';
        const checks = { algorithms: ['HS256' as const], clockTimestamp: nowSeconds() };
        return (jwt.verify(token, key, checks) as { state: State }).state;
      } catch {
        return null;
      }
    },
    clear: (response: Response, id: string): void => void response.clearCookie(prefix + id, options),
  };
}
