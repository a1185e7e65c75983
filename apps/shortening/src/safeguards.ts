import type { AnalyticsService } from '@shorthop/contracts';
import type { Domains } from '@shorthop/links';
import type { Mailer } from '@shorthop/mail';
import { repeat, SECOND_MS, type Clock, type WindowCounter } from '@shorthop/platform';
import type { Router } from 'express';
import { createPurge } from './expiry/purge';
import { createReminders } from './expiry/reminders';
import { serveUnsubscribing } from './expiry/unsubscribe-routes';
import { startJob } from './jobs/jobs';
import type { LinkViews } from './links/link-view';
import type { LinkWriter } from './links/link-writer';
import { createUses } from './links/uses';
import { createLinkMail } from './mail/link-mail';
import { createUnsubscribeTokens } from './mail/unsubscribe-tokens';
import { serveModeration } from './moderation/routes';
import { createMoves } from './owners/moves';
import { createOwners } from './owners/owners';
import { checkOwners, createApplyStanding, withOwnerCheck, type ApplyStanding } from './owners/standing';
import { createBlocklistScan } from './safety/blocklist-scan';
import { BLOCKLIST_POLL_MS, openBlocklistFiles } from './safety/blocklist/blocklist';
import { createBlockUnsafe } from './safety/findings';
import { createRecheck } from './safety/recheck';
import { serveChecks } from './safety/routes';
import { createSafety } from './safety/safety';
import { createWebRisk, type WebRiskOptions } from './safety/web-risk';
import type { ShorteningStores } from './stores';

export interface SafetyOptions {
  blocklistFiles: string[];
  webRisk: WebRiskOptions | null;
}

interface SafeguardParts extends SafetyOptions {
  secret: string;
  publicUrl: string;
  domains: Domains;
  schemes: string[];
  clock: Clock;
  stores: ShorteningStores;
  counter: WindowCounter;
  mailer: Mailer | null;
  analytics: AnalyticsService;
  onOwnerChange: (ownerId: string) => Promise<void>;
}

export type Safeguards = ReturnType<typeof startSafeguards>;

/** Wires what watches over links: destination checks, moderation, their owners' standing, reminders and the purge. */
export function startSafeguards(parts: SafeguardParts, writer: LinkWriter) {
  const { secret, publicUrl, domains, clock, stores, mailer, analytics } = parts;
  const { links, owners: ownerStore, moderation, reminders } = stores;
  const core = { links, writer, clock };

  const blocklists = openBlocklistFiles(parts.blocklistFiles);
  const webRisk = parts.webRisk && createWebRisk(parts.webRisk, parts.counter, clock);
  const safety = createSafety({ blocklists, webRisk, secret, clock });
  const blockUnsafe = createBlockUnsafe(writer, moderation, clock);
  const purge = createPurge({ ...core, moderation, useCounters: stores.uses, analytics });
  const uses = createUses(stores.uses, links, writer);
  const moves = createMoves({
    ...core,
    store: stores.moves,
    analytics,
    checkOwners: (moved) => checkOwners(ownerStore, applyStanding, moved),
  });
  const applyStanding: ApplyStanding = createApplyStanding({ writer, purge, trackMoves: moves.track, clock });
  const { job: ownerSweeps, ...service } = createOwners({
    ...core,
    store: ownerStore,
    moderation,
    applyStanding,
    onChange: parts.onOwnerChange,
  });
  const unsubscribeTokens = createUnsubscribeTokens(secret, publicUrl);
  const linkMail = mailer && createLinkMail({ mailer, unsubscribeTokens, domains, publicUrl, secret, clock });

  const { commitMarks } = stores.links;
  const jobs = [
    purge.job,
    ownerSweeps,
    moves.job,
    {
      name: 'mark used-up links',
      everyMs: 5 * SECOND_MS,
      isDue: uses.hasCountsToCopy,
      step: () => uses.copyToLinks().then(() => true),
    },
    commitMarks && {
      name: 'mark committed links',
      everyMs: 10 * SECOND_MS,
      isDue: commitMarks.areDue,
      step: commitMarks.markSome,
    },
    createBlocklistScan({ ...core, blocklists, jobs: stores.jobs, blockUnsafe }),
    webRisk && createRecheck({ ...core, webRisk, blockUnsafe }),
    linkMail && createReminders({ ...core, store: reminders, owners: ownerStore, linkMail }),
  ];
  const running = [
    repeat('read blocklists', BLOCKLIST_POLL_MS, () => blocklists.refresh()),
    ...jobs.flatMap((job) => (job ? startJob(job, stores.jobs, clock) : [])),
  ];

  return {
    /** The writer for new links, which checks that their owner is still active. */
    writer: withOwnerCheck(writer, ownerStore, applyStanding),
    trackMoves: moves.track,
    uses,
    safety,
    linkMail,
    service,
    serve(router: Router, views: LinkViews): void {
      const asksWebRisk = webRisk !== null;
      serveModeration(
        router,
        { store: links, writer, domains, clock, moderation, blocklists, asksWebRisk },
        views,
      );
      serveChecks(router, safety, parts);
      serveUnsubscribing(router, reminders, unsubscribeTokens);
    },
    async stop(): Promise<void> {
      await Promise.all(running.map((each) => each.stop()));
    },
  };
}
