import { destinationsOf, type Link, type LinkStore } from '@shorthop/links';
import { HOUR_MS, SECOND_MS, type Clock } from '@shorthop/platform';
import pLimit from 'p-limit';
import type { Job } from '../jobs/jobs';
import type { LinkWriter } from '../links/link-writer';
import { webRiskFindings, type BlockUnsafe } from './findings';
import { SECOND_OPINION_AFTER_MS } from './safety';
import type { Verdict, WebRisk } from './web-risk';

const LINKS_A_STEP = 40;
const CALLS_AT_ONCE = 10;
const DEADLINE_MS = 4 * SECOND_MS;
const MIN_PAUSE_MS = 2 * SECOND_MS;

export interface RecheckParts {
  webRisk: WebRisk;
  links: LinkStore;
  writer: LinkWriter;
  blockUnsafe: BlockUnsafe;
  clock: Clock;
}

/** The newer a link, the sooner an unanswered check is tried again. */
function nextCheckOf(link: Link, verdicts: (Verdict | undefined)[], now: number): number | null {
  const ageMs = now - link.updatedAt;
  if (link.blockedAt.unsafe !== undefined || link.deletedAt !== null) return null;
  if (verdicts.some((verdict) => verdict === undefined || verdict === 'unknown')) {
    return now + Math.round(Math.min(Math.max(ageMs / 20, MIN_PAUSE_MS), HOUR_MS));
  }
  return ageMs < SECOND_OPINION_AFTER_MS / 2 ? link.updatedAt + SECOND_OPINION_AFTER_MS : null;
}

/** Asks Web Risk about links that it did not answer for, that were imported or reported, or that are a day old. */
export function createRecheck({ webRisk, links, writer, blockUnsafe, clock }: RecheckParts): Job {
  return {
    name: 'recheck destinations',
    everyMs: SECOND_MS,
    isDue: async () => (await links.findDue('recheckAt', clock(), 1)).length > 0,
    async step() {
      const due = await links.findDue('recheckAt', clock(), LINKS_A_STEP);
      const verdicts = new Map<string, Verdict>();
      await pLimit(CALLS_AT_ONCE).map(new Set(due.flatMap(destinationsOf)), async (destination) => {
        verdicts.set(destination, await webRisk(destination, DEADLINE_MS));
      });

      await blockUnsafe(due, (link) =>
        webRiskFindings(link, (destination) => verdicts.get(destination) === 'unsafe'),
      );
      await writer.changeAll(due, null, (link) => {
        const own = destinationsOf(link).map((destination) => verdicts.get(destination));
        return { recheckAt: nextCheckOf(link, own, clock()) };
      });
      return ![...verdicts.values()].includes('unknown');
    },
  };
}
