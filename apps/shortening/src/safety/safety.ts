import { Problem } from '@shorthop/contracts';
import type { Link } from '@shorthop/links';
import { DAY_MS, SECOND_MS, type Clock } from '@shorthop/platform';
import { Counter } from 'prom-client';
import type { BlocklistFiles } from './blocklist/blocklist';
import { createCheckTokens } from './check-tokens';
import type { Verdict, WebRisk } from './web-risk';

const refusals = new Counter({
  name: 'shorthop_unsafe_destinations_total',
  help: 'Destinations that were refused, by the source that lists them.',
  labelNames: ['source'],
});

/** Somebody is waiting; past this the link is made, and checked later. */
const DEADLINE_MS = SECOND_MS;
/** A page is often listed only after its links have gone out. */
export const SECOND_OPINION_AFTER_MS = DAY_MS;

type Screened = Pick<Link, 'recheckAt'>;

/** The one check of destinations. Each call throws an `unsafe_url` problem, or says when to ask Web Risk again. */
export interface Safety {
  screen(destinations: string[], checkToken?: string): Promise<Screened>;
  /** Asks the blocklists only, and leaves Web Risk for later. */
  screenOffline(destinations: string[]): Promise<Screened>;
  /** Returns a token that spares `screen` its call to Web Risk. */
  check(destination: string): Promise<string>;
}

export interface SafetyParts {
  blocklists: BlocklistFiles;
  webRisk: WebRisk | null;
  secret: string;
  clock: Clock;
}

function refusal(source: 'blocklist' | 'web_risk', destination: string): Problem {
  refusals.inc({ source });
  const lister = source === 'blocklist' ? "This service's blocklist covers" : 'Google Web Risk suspects';
  return new Problem(
    'unsafe_url',
    `${lister} this address on ${new URL(destination).hostname}. Use another destination.`,
  );
}

export function createSafety({ blocklists, webRisk, secret, clock }: SafetyParts): Safety {
  const tokens = createCheckTokens(secret, clock);

  async function refuseListed(destinations: string[]): Promise<void> {
    if (destinations.length === 0) return;
    const blocklist = await blocklists.current();
    const listed = destinations.find((destination) => blocklist.matches(destination).length > 0);
    if (listed !== undefined) throw refusal('blocklist', listed);
  }

  async function ask(destination: string, checkToken?: string): Promise<Verdict> {
    const verdict = tokens.verdictOf(checkToken, destination) ?? (await webRisk?.(destination, DEADLINE_MS));
    if (verdict === 'unsafe') throw refusal('web_risk', destination);
    return verdict ?? 'unknown';
  }

  return {
    async screen(destinations, checkToken) {
      await refuseListed(destinations);
      if (!webRisk || destinations.length === 0) return { recheckAt: null };
      const verdicts = await Promise.all(destinations.map((destination) => ask(destination, checkToken)));
      return { recheckAt: clock() + (verdicts.includes('unknown') ? 0 : SECOND_OPINION_AFTER_MS) };
    },
    async screenOffline(destinations) {
      await refuseListed(destinations);
      return { recheckAt: webRisk ? clock() : null };
    },
    async check(destination) {
      await refuseListed([destination]);
      return tokens.issue(destination, await ask(destination));
    },
  };
}
