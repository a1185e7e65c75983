/** One redirect that was served. */
export interface Click {
  linkId: string;
  ownerId: string | null;
  at: number;
  userAgent: string;
  /** The `Referer` header, or the empty string. Only its host leaves the process. */
  referrer: string;
  /** An ISO code, or the empty string. */
  country: string;
  /** A HEAD request or a prefetch, which counts as a bot whatever its agent. */
  automatic: boolean;
  /** The URL that a rule or a split chose, or the empty string for the link's own. */
  destination: string;
}
