import { Problem } from '@shorthop/contracts';
import type { Link, LinkStore } from '@shorthop/links';
import type { Clock } from '@shorthop/platform';
import type { LinkWriter } from '../links/link-writer';
import type { BlocklistFiles } from '../safety/blocklist/blocklist';
import { blocklistFindings, webRiskFindings } from '../safety/findings';
import type { AdminAction, ModerationStore } from './moderation-store';
import { timedId } from './timed-ids';

/** `by` is an administrator's account id. */
export interface Moderation {
  report(link: Link, reason: string): Promise<void>;
  dismiss(reportId: string, by: string): Promise<void>;
  block(link: Link, by: string): Promise<{ visible: boolean }>;
  /** Lifts an administrator's block and a list's, but not a suspension's. */
  unblock(link: Link, by: string): Promise<{ visible: boolean }>;
}

export interface ModerationParts {
  store: ModerationStore;
  links: LinkStore;
  writer: LinkWriter;
  blocklists: BlocklistFiles;
  asksWebRisk: boolean;
  clock: Clock;
}

export function createModeration({
  store,
  links,
  writer,
  blocklists,
  asksWebRisk,
  clock,
}: ModerationParts): Moderation {
  function record(action: AdminAction['action'], { domain, code }: Link, by: string): Promise<void> {
    const at = clock();
    return store.addAction({ id: timedId(at), at, by, action, target: { domain, code } });
  }

  /** Which source blocked a link is not kept, so unblocking such a link overrules Web Risk too. */
  async function overruleFindings(link: Link): Promise<void> {
    const findings = [
      ...blocklistFindings(link, await blocklists.current()),
      ...webRiskFindings(link, () => link.blockedAt.unsafe !== undefined),
    ];
    await store.overrule(findings.map((id) => ({ id, linkId: link.id })));
  }

  return {
    async report(link, reason) {
      if (link.purgedAt !== null) return;
      const at = clock();
      await store.addReport({ id: timedId(at), at, linkId: link.id, reason });
      if (asksWebRisk)
        await writer.change(link, null, ({ recheckAt }) => ({ recheckAt: Math.min(recheckAt ?? at, at) }));
    },

    async dismiss(reportId, by) {
      const report = await store.removeReport(reportId);
      if (!report)
        throw new Problem('not_found', 'No report has this id. It may have been dismissed already.');
      const [link] = await links.get([report.linkId]);
      if (link) await record('dismiss', link, by);
    },

    async block(link, by) {
      const written = await writer.change(link, { by, action: 'block' }, ({ blockedAt }) => ({
        blockedAt: { admin: clock(), ...blockedAt },
      }));
      await record('block', link, by);
      return written;
    },

    async unblock(link, by) {
      // First, so that no scan finds the link open and its findings still standing.
      await overruleFindings(link);
      const written = await writer.change(
        link,
        { by, action: 'unblock' },
        ({ blockedAt: { admin, unsafe, ...blockedAt } }) => ({
          blockedAt,
        }),
      );
      await record('unblock', link, by);
      return written;
    },
  };
}
