import { refreshSession, signedInId } from './query-client';

/** These find out or change who is signed in, so they work whoever that is. */
const SESSION_CALLS = /\/api\/v1\/(instance|users\/me|auth\/(?!resend)[\w-]+)$/;

/** It is read as part of the session, so its refusal must not wait for the session to be read again. */
const WORKSPACE_LIST = '/api/v1/workspaces';

/** Names the account that the page shows, so that the server refuses a call it would make for anyone else. */
export function sessionHeaders(): Record<string, string> {
  const id = signedInId();
  return id ? { 'x-expected-account': id } : {};
}

/** `fetch` with the session cookie. If the session has ended, the page knows it before the call fails. */
export async function fetchInSession(
  url: string,
  init: Omit<RequestInit, 'headers'> & { headers: Record<string, string> },
): Promise<Response> {
  const isSessionCall = SESSION_CALLS.test(url) || (init.method === 'GET' && url.endsWith(WORKSPACE_LIST));
  const needsSession = !('authorization' in init.headers) && !isSessionCall;
  const headers = { ...(needsSession && sessionHeaders()), ...init.headers };
  const response = await fetch(url, { ...init, headers, cache: 'no-store' });
  // 403 is what a suspended account gets.
  if (needsSession && [401, 403].includes(response.status)) await refreshSession();
  return response;
}
