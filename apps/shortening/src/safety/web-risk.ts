import { createGuard, SECOND_MS, UnavailableError } from '@shorthop/platform';
import * as z from 'zod';

export interface WebRiskOptions {
  key: string;
  /** Where the API is, up to but without `/v1`. */
  url: string;
}

/** `unknown` when the service is slow, down or refuses us. */
export type Verdict = 'safe' | 'unsafe' | 'unknown';
export type WebRisk = (destination: string, deadlineMs: number) => Promise<Verdict>;

const THREAT_TYPES = ['MALWARE', 'SOCIAL_ENGINEERING', 'UNWANTED_SOFTWARE'];
/** A request too long to be answered would go unchecked for ever. The start of a URL is what lists match. */
const MAX_URI_LENGTH = 2048;
const answerSchema = z.object({
  threat: z.object({ threatTypes: z.array(z.string()).default([]) }).optional(),
});

export function createWebRisk({ key, url }: WebRiskOptions): WebRisk {
  const guard = createGuard({ dependency: 'web-risk', deadlineMs: SECOND_MS, maxConcurrent: 200 });

  async function search(uri: string, deadlineMs: number): Promise<Verdict> {
    const query = new URLSearchParams({ uri, key });
    for (const type of THREAT_TYPES) query.append('threatTypes', type);
    const response = await fetch(`${url.replace(/\/$/, '')}/v1/uris:search?${query.toString()}`, {
      signal: AbortSignal.timeout(deadlineMs),
      redirect: 'error',
    });
    const body = await response.text();
    if (!response.ok) throw new Error(`Web Risk answered ${response.status}`);
    return answerSchema.parse(JSON.parse(body)).threat?.threatTypes.length ? 'unsafe' : 'safe';
  }

  return async (destination, deadlineMs) => {
    // Its lists hold web pages, and a fragment is never sent to one.
    if (!/^https?:/.test(destination)) return 'safe';
    try {
      return await guard(
        () => search(destination.replace(/#.*/, '').slice(0, MAX_URI_LENGTH), deadlineMs),
        deadlineMs,
      );
    } catch (error) {
      if (error instanceof UnavailableError) return 'unknown';
      throw error;
    }
  };
}
