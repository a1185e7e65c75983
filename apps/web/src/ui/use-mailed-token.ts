import { useLocationProperty } from 'wouter/use-browser-location';

/**
 * Tokens travel in the fragment, which browsers keep out of requests, and so out of logs.
 * Mail scanners open links too, so a page must not use its token until a button is pressed.
 */
export function useMailedToken(): string | null {
  return useLocationProperty(() => new URLSearchParams(location.hash.slice(1)).get('token') ?? '') || null;
}
