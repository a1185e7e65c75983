import type { CallOptions, Query } from './client';

/** Names one link, with the management token that opens it, if no account does. */
export interface LinkAddress {
  code: string;
  domain?: string;
  token?: string;
}

export function linkPath({ code }: LinkAddress, rest = ''): string {
  return `/links/${encodeURIComponent(code)}${rest}`;
}

export function linkOptions({ domain, token }: LinkAddress, query?: Query): CallOptions {
  return { token, query: { domain, ...query } };
}
