import { Problem } from '@shorthop/contracts';
import { MANAGE_TOKEN_PREFIX } from '@shorthop/contracts/manage-token';
import { API_KEY_PREFIX } from '../api-keys/api-key-store';
import type { RequestHead, SessionCookie } from '../sessions/session-cookie';

export interface Credential {
  kind: 'api' | 'cookie' | 'key' | 'manage';
  token: string;
}

/** What a request presents, not yet checked. A header wins over the cookie. */
export function credentialOf(request: RequestHead, cookie: SessionCookie): Credential | null {
  const { authorization } = request.headers;
  if (authorization === undefined) {
    const token = cookie.read(request);
    return token ? { kind: 'cookie', token } : null;
  }
  const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
  if (!token)
    throw new Problem('unauthorized', 'Write the Authorization header as "Bearer", a space, and the token.');
  if (token.startsWith(MANAGE_TOKEN_PREFIX)) return { kind: 'manage', token };
  return { kind: token.startsWith(API_KEY_PREFIX) ? 'key' : 'api', token };
}
