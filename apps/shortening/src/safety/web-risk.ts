import { THREAT_TYPES, type Threat } from '@shorthop/contracts';
import {
  createGuard,
  DAY_MS,
  MINUTE_MS,
  SECOND_MS,
  UnavailableError,
  type Clock,
  type WindowCounter,
} from '@shorthop/platform';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import * as z from 'zod';
import { createWebRiskQuota, type WebRiskQuota } from './web-risk-quota';

export interface WebRiskOptions {
  key: string;
  /** Where the API is, up to but without `/v1`. */
  url: string;
}

/** `unknown` when the service is slow, down or refuses us. */
export type Verdict = 'safe' | 'unknown' | Threat;

/** A caller is waiting; past this the link is made, and checked later. */
const LIVE_DEADLINE_MS = SECOND_MS;
const BACKGROUND_DEADLINE_MS = 4 * SECOND_MS;
const BACKGROUND_CALLS_AT_ONCE = 25;
/** A verdict is renewed this long before it expires, so that its warning shows without a gap. */
export const RENEW_AHEAD_MS = 10 * SECOND_MS;
const DEFAULT_VERDICT_LIFE_MS = 30 * MINUTE_MS;
const MAX_VERDICT_LIFE_MS = DAY_MS;
const MAX_CACHED_THREATS = 2000;
/** A request too long to be answered would go unchecked for ever. The start of a URL is what lists match. */
const MAX_URI_LENGTH = 2048;

const answerSchema = z.object({
  threat: z
    .object({ threatTypes: z.array(z.string()).default([]), expireTime: z.string().optional() })
    .optional(),
});

export function isThreat(verdict: Verdict | undefined): verdict is Threat {
  return typeof verdict === 'object';
}

/** Web Risk's lists hold only web pages. */
export function isWebPage(destination: string): boolean {
  return /^https?:/.test(destination);
}

function uriOf(destination: string): string {
  return destination.replace(/#.*/, '').slice(0, MAX_URI_LENGTH);
}

function verdictOf(body: string, now: number): Verdict {
  const { threat } = answerSchema.parse(JSON.parse(body));
  const types = THREAT_TYPES.filter((type) => threat?.threatTypes.includes(type));
  if (types.length === 0) return 'safe';
  const expiresAt = Date.parse(threat?.expireTime ?? '') || now + DEFAULT_VERDICT_LIFE_MS;
  return { types, expiresAt: Math.min(expiresAt, now + MAX_VERDICT_LIFE_MS) };
}

export type WebRisk = ReturnType<typeof createWebRisk>;

export function createWebRisk({ key, url }: WebRiskOptions, counter: WindowCounter, clock: Clock) {
  const guard = createGuard({ dependency: 'web-risk', deadlineMs: LIVE_DEADLINE_MS, maxConcurrent: 200 });
  const quota: WebRiskQuota = createWebRiskQuota(counter);
  const threats = new LRUCache<string, Threat>({ max: MAX_CACHED_THREATS });

  async function search(uri: string, isBackground: boolean, deadlineMs: number): Promise<Verdict> {
    const query = new URLSearchParams({ uri, key });
    for (const type of THREAT_TYPES) query.append('threatTypes', type);
    const response = await fetch(`${url.replace(/\/$/, '')}/v1/uris:search?${query.toString()}`, {
      signal: AbortSignal.timeout(deadlineMs),
      redirect: 'error',
    });
    const body = await response.text();
    if (response.status === 429) {
      quota.pauseBackground();
      // Thrown, it would open the circuit breaker that live calls go through too.
      if (isBackground) return 'unknown';
    }
    if (!response.ok) throw new Error(`Web Risk answered ${response.status}`);
    return verdictOf(body, clock());
  }

  async function call(destination: string, isBackground: boolean): Promise<Verdict> {
    const uri = uriOf(destination);
    const deadlineMs = isBackground ? BACKGROUND_DEADLINE_MS : LIVE_DEADLINE_MS;
    try {
      const verdict = await guard(() => {
        if (!isBackground) quota.countLiveCall();
        return search(uri, isBackground, deadlineMs);
      }, deadlineMs);
      if (isThreat(verdict)) threats.set(uri, verdict);
      return verdict;
    } catch (error) {
      if (error instanceof UnavailableError) return 'unknown';
      throw error;
    }
  }

  function verdictWithoutCall(destination: string): Verdict | undefined {
    if (!isWebPage(destination)) return 'safe';
    const threat = threats.get(uriOf(destination));
    return threat && threat.expiresAt - RENEW_AHEAD_MS > clock() ? threat : undefined;
  }

  return {
    /** For a caller who is waiting. It is never held back for the quota. */
    lookUp: async (destination: string): Promise<Verdict> =>
      verdictWithoutCall(destination) ?? call(destination, false),

    /** Paced, within what live calls leave of the quota. Null, with no call made, if that is used up for now. */
    async lookUpInBackground(destinations: string[]): Promise<Map<string, Verdict> | null> {
      const verdicts = new Map<string, Verdict>();
      const toCall: string[] = [];
      for (const destination of new Set(destinations)) {
        const verdict = verdictWithoutCall(destination);
        if (verdict) verdicts.set(destination, verdict);
        else toCall.push(destination);
      }
      if (toCall.length > 0 && !(await quota.takeForBackground(toCall.length))) return null;
      await pLimit(BACKGROUND_CALLS_AT_ONCE).map(toCall, async (destination) => {
        verdicts.set(destination, await call(destination, true));
      });
      return verdicts;
    },
  };
}
