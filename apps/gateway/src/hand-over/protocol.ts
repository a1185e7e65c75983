/** Where the API thread takes requests from the visit thread. */
export interface HandOverTarget {
  /** On 127.0.0.1. */
  port: number;
  /** Random, and never outside this process's memory and that connection. Any local user can reach the port. */
  key: string;
}

export const KEY_HEADER = 'x-shorthop-hand-over';
/** Holds the caller's address, as rate limits count it. */
export const ADDRESS_HEADER = 'x-shorthop-address';
/** More than the public port takes, since the hand-over adds headers. */
export const MAX_HEADER_BYTES = 64 * 1024;
