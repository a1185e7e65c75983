import type { Threat } from '@shorthop/contracts';
import { destinationsOf, isForwarding, type Link, type LinkId } from '@shorthop/links';
import { hashToken, type Clock } from '@shorthop/platform';
import { Counter } from 'prom-client';
import type { LinkWriter } from '../links/link-writer';
import type { Blocklist } from './blocklist/combine';

const blocks = new Counter({
  name: 'shorthop_unsafe_links_blocked_total',
  help: 'Existing links that were blocked because a destination turned up on a list.',
});

/** A hash of a link, one of its destinations, and the source that lists it. An administrator's unblock overrules it. */
type Finding = string;

function findingOf(link: Link, destination: string, source: string): Finding {
  return hashToken([link.id, destination, source].join('\n'));
}

/** The destinations that visitors can add to. Nothing is forwarded to a fallback. */
export const forwardedDestinationsOf = (link: Link): string[] =>
  isForwarding(link) ? destinationsOf({ ...link, expiredUrl: null }) : [];

export function blocklistFindings(link: Link, blocklist: Blocklist): Finding[] {
  const forwarded = forwardedDestinationsOf(link);
  return destinationsOf(link).flatMap((destination) => {
    const beneath = forwarded.includes(destination) ? blocklist.matchesForwarded(destination, link) : [];
    const entries = new Set([...blocklist.matches(destination), ...beneath]);
    return [...entries].map((entry) => findingOf(link, destination, entry));
  });
}

export function webRiskFindings(link: Link, isUnsafe: (destination: string) => boolean): Finding[] {
  return destinationsOf(link)
    .filter(isUnsafe)
    .map((destination) => findingOf(link, destination, 'Web Risk'));
}

/** A deleted link is checked when it is restored, unless that happens with its workspace. A blocklist's block replaces Web Risk's, which would end by itself. */
function canBeBlocked(link: Link, isByWebRisk: boolean): boolean {
  const isReplaceable = link.threat !== null && !isByWebRisk;
  return (
    (link.deletedAt === null || link.isDeletedWithWorkspace) &&
    (link.blockedAt.unsafe === undefined || isReplaceable)
  );
}

export type BlockUnsafe = ReturnType<typeof createBlockUnsafe>;

export function createBlockUnsafe(
  writer: LinkWriter,
  moderation: { overruledFor(linkIds: LinkId[]): Promise<Finding[]> },
  clock: Clock,
) {
  /** Blocks each link that has a finding which nobody has overruled. Web Risk's findings come with `threatFor`. */
  return async (
    links: Link[],
    findingsOf: (link: Link) => Finding[],
    threatFor?: (link: Link) => Threat | null,
  ): Promise<void> => {
    const isOpen = (link: Link): boolean => canBeBlocked(link, threatFor !== undefined);
    const suspects = links.filter((link) => isOpen(link) && findingsOf(link).length > 0);
    if (suspects.length === 0) return;
    const overruled = new Set(await moderation.overruledFor(suspects.map(({ id }) => id)));
    const now = clock();
    const written = await writer.changeAll(suspects, { by: null, action: 'block' }, (link) =>
      isOpen(link) && findingsOf(link).some((finding) => !overruled.has(finding))
        ? { blockedAt: { unsafe: now, ...link.blockedAt }, threat: threatFor?.(link) ?? null }
        : {},
    );
    blocks.inc(written.links.filter(({ blockedAt }) => blockedAt.unsafe === now).length);
  };
}
