import { destinationsOf, type Link } from '@shorthop/links';
import { hashToken, type Clock } from '@shorthop/platform';
import { Counter } from 'prom-client';
import type { LinkWriter } from '../links/link-writer';
import type { ModerationStore } from '../moderation/moderation-store';
import type { Blocklist } from './blocklist/blocklist';

const blocks = new Counter({
  name: 'shorthop_unsafe_links_blocked_total',
  help: 'Existing links that were blocked because a destination turned up on a list.',
});

/** That one source lists one destination of one link, as a hash. It is what an administrator's unblock overrules. */
export type Finding = string;

function findingOf(link: Link, destination: string, source: string): Finding {
  return hashToken([link.id, destination, source].join('\n'));
}

export function blocklistFindings(link: Link, blocklist: Blocklist): Finding[] {
  return destinationsOf(link).flatMap((destination) =>
    blocklist.matches(destination).map((entry) => findingOf(link, destination, entry)),
  );
}

export function webRiskFindings(link: Link, isUnsafe: (destination: string) => boolean): Finding[] {
  return destinationsOf(link)
    .filter(isUnsafe)
    .map((destination) => findingOf(link, destination, 'Web Risk'));
}

/** Blocks each link that has a finding which nobody has overruled. */
export type BlockUnsafe = (links: Link[], findingsOf: (link: Link) => Finding[]) => Promise<void>;

export function createBlockUnsafe(
  writer: LinkWriter,
  moderation: ModerationStore,
  clock: Clock,
): BlockUnsafe {
  return async (links, findingsOf) => {
    // A deleted link is checked if it is restored.
    const isOpen = (link: Link): boolean => link.deletedAt === null && link.blockedAt.unsafe === undefined;
    const suspects = links.filter((link) => isOpen(link) && findingsOf(link).length > 0);
    if (suspects.length === 0) return;
    const overruled = new Set(await moderation.overruledFor(suspects.map(({ id }) => id)));
    const now = clock();
    const written = await writer.changeAll(suspects, { by: null, action: 'block' }, (link) =>
      isOpen(link) && findingsOf(link).some((finding) => !overruled.has(finding))
        ? { blockedAt: { ...link.blockedAt, unsafe: now } }
        : {},
    );
    blocks.inc(written.links.filter(({ blockedAt }) => blockedAt.unsafe === now).length);
  };
}
