import { advisoryAsText, advisoryOf, Problem, type Threat } from '@shorthop/contracts';
import type { Link } from '@shorthop/links';
import type { Clock } from '@shorthop/platform';
import { Counter } from 'prom-client';
import type { BlocklistFiles } from './blocklist/blocklist';
import type { Blocklist } from './blocklist/combine';
import { createCheckTokens, type PassingVerdict, type CheckTokens } from './check-tokens';
import { forwardedDestinationsOf } from './findings';
import { createImportChecks, SECOND_CHECK_AFTER_MS, type ImportChecks } from './recheck-schedule';
import { isThreat, type WebRisk } from './web-risk';

const refusals = new Counter({
  name: 'shorthop_unsafe_destinations_total',
  help: 'Destinations that were refused, by the source that lists them.',
  labelNames: ['source'],
});

interface SafetyParts {
  blocklists: BlocklistFiles;
  webRisk: WebRisk | null;
  secret: string;
  clock: Clock;
}

function blocklistRefusal(destination: string): Problem {
  refusals.inc({ source: 'blocklist' });
  const { hostname } = new URL(destination);
  return new Problem(
    'unsafe_url',
    `This service's blocklist covers this address on ${hostname}. Use another destination.`,
  );
}

function checkForwarding(blocklist: Blocklist, link: Link): void {
  for (const destination of forwardedDestinationsOf(link)) {
    const [entry] = blocklist.matchesForwarded(destination, link);
    if (entry === undefined) continue;
    refusals.inc({ source: 'blocklist' });
    throw new Problem(
      'unsafe_url',
      `This service's blocklist covers a page on ${new URL(destination).hostname} that visitors could reach by adding ` +
        'a path or a query. Use a more specific destination, or turn forwarding off.',
    );
  }
}

function webRiskRefusal(destination: string, { types }: Threat): Problem {
  refusals.inc({ source: 'web_risk' });
  const advisory = advisoryOf(types);
  const refusal = `Google Web Risk suspects this address on ${new URL(destination).hostname}. Use another destination.`;
  return new Problem('unsafe_url', `${refusal} ${advisoryAsText(advisory)}`, { advisory });
}

export type Safety = ReturnType<typeof createSafety>;

/** The one check of destinations. A listed one throws an `unsafe_url` problem. */
export function createSafety({ blocklists, webRisk, secret, clock }: SafetyParts) {
  const tokens: CheckTokens = createCheckTokens(secret, clock);
  const importChecks: ImportChecks | null = webRisk && createImportChecks(clock);

  async function checkBlocklists(destinations: string[]): Promise<void> {
    if (destinations.length === 0) return;
    const blocklist = await blocklists.current();
    const listed = destinations.find((destination) => blocklist.matches(destination).length > 0);
    if (listed !== undefined) throw blocklistRefusal(listed);
  }

  async function askWebRisk(destination: string, checkToken?: string): Promise<PassingVerdict> {
    const verdict = tokens.verdictOf(checkToken, destination) ?? (await webRisk?.lookUp(destination));
    if (isThreat(verdict)) throw webRiskRefusal(destination, verdict);
    return verdict ?? 'unknown';
  }

  return {
    /** Asks every source, and says when to ask Web Risk again. */
    async screen(destinations: string[], checkToken?: string): Promise<Pick<Link, 'recheckAt'>> {
      await checkBlocklists(destinations);
      if (!webRisk || destinations.length === 0) return { recheckAt: null };
      const verdicts = await Promise.all(
        destinations.map((destination) => askWebRisk(destination, checkToken)),
      );
      return { recheckAt: clock() + (verdicts.includes('unknown') ? 0 : SECOND_CHECK_AFTER_MS) };
    },

    /** The check is synchronous, so that an edit can run it on the very state that it stores. */
    async forwardingCheck(): Promise<(link: Link) => void> {
      const blocklist = await blocklists.current();
      return (link) => checkForwarding(blocklist, link);
    },

    /** Returns a token that spares `screen` its call to Web Risk. */
    async check(destination: string): Promise<string> {
      await checkBlocklists([destination]);
      return tokens.issue(destination, await askWebRisk(destination));
    },

    /** For what was screened before the lists changed. Unlike `screen`, it counts no refusal. */
    async isBlocklisted(destinations: string[]): Promise<boolean> {
      const blocklist = await blocklists.current();
      return destinations.some((destination) => blocklist.matches(destination).length > 0);
    },

    /** An import asks only the blocklists, and leaves Web Risk to `importChecks`. */
    checkBlocklists,
    /** Null without Web Risk. */
    importChecks,
  };
}
