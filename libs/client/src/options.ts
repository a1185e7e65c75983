/** What the client passes to `fetch`. */
export interface FetchInit extends RequestInit {
  method: string;
  headers: Record<string, string>;
}

interface SharedOptions {
  /** An API key, a JWT, or a link's management token. */
  token?: string;
  /** How many more times a call is sent, where that is safe. The default is 3. */
  retries?: number;
  /** A call fails at once if the server asks for a longer wait than this. The default is 60,000. */
  maxRetryWaitMs?: number;
  headers?: Record<string, string>;
}

export interface ClientOptions extends SharedOptions {
  /** The address of your Shorthop, such as `https://go.example.com`. */
  url: string;
  fetch?: (url: string, init: FetchInit) => Promise<Response>;
}

export interface CallOptions extends SharedOptions {
  /** The version of the link that a change builds on. It is sent as `If-Match`. */
  version?: number;
  /** Replaces the key that the client makes up, so that a create can be repeated after your program restarts. */
  idempotencyKey?: string;
  /** Ends the call, and any wait between its tries. */
  signal?: AbortSignal;
}
