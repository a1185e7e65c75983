import type { IncomingMessage } from 'node:http';
import { Problem } from '@shorthop/contracts';
import { parse } from 'cookie';
import type { CookieOptions, Response } from 'express';
import { SESSION_LIFE_MS } from './session-tokens';

export const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];

/** As much of a request as says who sent it. It can be copied to another thread. */
export type RequestHead = Pick<IncomingMessage, 'method' | 'headers'>;

export type SessionCookie = ReturnType<typeof createSessionCookie>;

function originsOf({ protocol, hostname, port }: URL, hosts: string[]): Set<string> {
  const spellings = LOOPBACK_NAMES.includes(hostname) ? LOOPBACK_NAMES.map((name) => `${name}:${port}`) : [];
  return new Set([...hosts, ...spellings].map((host) => new URL(`${protocol}//${host}`).origin));
}

export function createSessionCookie(publicUrl: string, hosts: string[]) {
  const url = new URL(publicUrl);
  const origins = originsOf(url, hosts);
  const isOwnOrigin = ({ headers }: RequestHead): boolean => origins.has(headers.origin ?? '');
  const secure = url.protocol === 'https:';
  // The prefix keeps a sibling subdomain from planting a session. Browsers take it over HTTPS only.
  const name = secure ? '__Host-shorthop_session' : 'shorthop_session';
  const options: CookieOptions = { httpOnly: true, sameSite: 'strict', secure, path: '/' };

  const write = (response: Response, token: string): void =>
    void response.cookie(name, token, { ...options, maxAge: SESSION_LIFE_MS });

  return {
    /** Throws for a write that carries the cookie but comes from another origin. */
    read(request: RequestHead): string | undefined {
      const token = parse(request.headers.cookie ?? '')[name];
      if (token && request.method !== 'GET' && request.method !== 'HEAD' && !isOwnOrigin(request)) {
        throw new Problem(
          'forbidden',
          `A write made with the session cookie must come from ${url.origin}. From elsewhere, send a Bearer token.`,
        );
      }
      return token;
    },
    /** Does nothing for another origin, which could otherwise sign a browser in to an attacker's account. */
    set(response: Response, token: string): void {
      if (isOwnOrigin(response.req)) write(response, token);
    },
    /** For the return from a provider, which has no `Origin`. Its `state` has shown that this browser asked for it. */
    setAfterRedirect: write,
    clear: (response: Response): void => void response.clearCookie(name, options),
  };
}
