export interface Safety {
  /** Throws an `unsafe_url` problem. `recheckAt` is set when a check could not be finished now. */
  screen(urls: string[], checkToken?: string): Promise<{ recheckAt: number | null }>;
}
