import type { Threat } from '@shorthop/contracts';
import { destinationsOf, type Link, type LinkStore } from '@shorthop/links';
import { SECOND_MS, type Clock } from '@shorthop/platform';
import type { Job } from '../jobs/jobs';
import type { LinkWriter } from '../links/link-writer';
import { webRiskFindings, type BlockUnsafe } from './findings';
import { isDormantThreat, nextCheckOf } from './recheck-schedule';
import { isThreat, type Verdict, type WebRisk } from './web-risk';
import { BACKGROUND_CALLS_A_SECOND } from './web-risk-quota';

const LINKS_A_STEP = BACKGROUND_CALLS_A_SECOND;

interface RecheckParts {
  webRisk: Pick<WebRisk, 'lookUpInBackground'>;
  links: LinkStore;
  writer: LinkWriter;
  blockUnsafe: BlockUnsafe;
  clock: Clock;
}

function destinationsToCheck(link: Link, now: number): string[] {
  return isDormantThreat(link, now) ? [] : destinationsOf(link);
}

/** The first links, as many as a second's calls cover. One link alone always fits. */
function oneSecondOf(links: Link[], now: number): Link[] {
  let calls = 0;
  return links.filter(
    (link) => (calls += destinationsToCheck(link, now).length) <= BACKGROUND_CALLS_A_SECOND,
  );
}

/** One threat for all of a link's listed destinations, fresh for as long as each of them is. */
function combinedThreat(verdicts: Verdict[]): Threat | null {
  const threats = verdicts.filter(isThreat);
  if (threats.length === 0) return null;
  return {
    types: [...new Set(threats.flatMap(({ types }) => types))],
    expiresAt: Math.min(...threats.map(({ expiresAt }) => expiresAt)),
  };
}

function unblockIfClean(
  { threat, blockedAt: { unsafe, ...others } }: Link,
  verdicts: Verdict[],
): Partial<Link> {
  const isClean = threat !== null && unsafe !== undefined && verdicts.every((verdict) => verdict === 'safe');
  return isClean ? { blockedAt: others, threat: null } : {};
}

function renewAndReschedule(link: Link, verdicts: Verdict[], now: number): Partial<Link> {
  const isBlockedByWebRisk = link.threat !== null && link.blockedAt.unsafe !== undefined;
  const threat = isBlockedByWebRisk ? (combinedThreat(verdicts) ?? link.threat) : null;
  return { threat, recheckAt: nextCheckOf({ ...link, threat }, verdicts, now) };
}

/** Asks Web Risk about the links that are due: blocks those that it lists, and unblocks those that it no longer does. */
export function createRecheck({ webRisk, links, writer, blockUnsafe, clock }: RecheckParts): Job {
  return {
    name: 'recheck destinations',
    everyMs: SECOND_MS,
    isDue: async () => (await links.findDue('recheckAt', clock(), 1)).length > 0,
    async step() {
      const now = clock();
      const due = oneSecondOf(await links.findDue('recheckAt', now, LINKS_A_STEP), now);
      const verdicts = await webRisk.lookUpInBackground(
        due.flatMap((link) => destinationsToCheck(link, now)),
      );
      if (!verdicts) return false;
      // A link that was edited meanwhile may have a destination that was not asked about.
      const verdictsOn = (link: Link): Verdict[] =>
        destinationsOf(link).map((destination) => verdicts.get(destination) ?? 'unknown');

      await blockUnsafe(
        due,
        (link) => webRiskFindings(link, (destination) => isThreat(verdicts.get(destination))),
        (link) => combinedThreat(verdictsOn(link)),
      );
      const blocked = due.filter(({ threat }) => threat !== null);
      await writer.changeAll(blocked, { by: null, action: 'unblock' }, (link) =>
        unblockIfClean(link, verdictsOn(link)),
      );
      const current = (await links.get(due.map(({ id }) => id))).filter((link) => link !== null);
      await writer.changeAll(current, null, (link) => renewAndReschedule(link, verdictsOn(link), clock()));
      return ![...verdicts.values()].includes('unknown');
    },
  };
}
