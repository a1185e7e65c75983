import * as z from 'zod';
import { clickBatchSchema, type ClickBatch } from './clicks';
import { statisticsRangeSchema, type LinkStatistics, type Statistics } from './statistics';
import { visitSchema, type VisitOutcome } from './visits';
import { workspaceActionSchema } from './workspaces';

export interface ServiceCall {
  input: z.ZodType;
  deadlineMs: number;
  /** Whether a call with an unknown outcome may go to another instance. */
  safeToRetry: boolean;
}

/** How the methods of a service travel when it runs in another process. Each takes one JSON argument. */
export interface ServiceContract<Service> {
  name: string;
  calls: Record<keyof Service, ServiceCall>;
}

const leaseRequestSchema = z.object({ length: z.literal([6, 8, 16]), count: z.int().min(1).max(10_000) });
export type CodeLength = z.infer<typeof leaseRequestSchema>['length'];

export interface KeygenService {
  /** Codes that nobody was given before, or ever will be. */
  lease(request: z.infer<typeof leaseRequestSchema>): Promise<string[]>;
}

export const keygenContract: ServiceContract<KeygenService> = {
  name: 'keygen',
  calls: { lease: { input: leaseRequestSchema, deadlineMs: 3000, safeToRetry: true } },
};

const visitBatchSchema = z.object({ visits: z.array(visitSchema), deadlineAt: z.number() });

/** Every host that has been a short domain, with the name under which its links are stored. Hosts are only added. */
export interface HostHistory {
  id: string;
  revision: number;
  /** The stored name that `PUBLIC_URL` had at the last start. */
  defaultDomain: string;
  hosts: { host: string; domain: string }[];
}

export interface RedirectService {
  readHostHistory(nothing: object): Promise<HostHistory>;
  /**
   * One outcome a visit, in order. A batch that is past `deadlineAt`, or whose answer a gateway in another process
   * did not receive, is not counted: it was retried elsewhere.
   */
  resolve(
    batch: z.infer<typeof visitBatchSchema>,
    isAnswerReceived?: Promise<boolean>,
  ): Promise<VisitOutcome[]>;
}

export const redirectContract: ServiceContract<RedirectService> = {
  name: 'redirect',
  calls: {
    readHostHistory: { input: z.object({}), deadlineMs: 1000, safeToRetry: true },
    resolve: { input: visitBatchSchema, deadlineMs: 1000, safeToRetry: true },
  },
};

const linkIdsSchema = z.object({ linkIds: z.array(z.string()).max(1000) });
const linkRangeSchema = z.object({ linkId: z.string(), range: statisticsRangeSchema });
const ownerRangeSchema = z.object({ ownerId: z.string(), range: statisticsRangeSchema });

const linkMoveSchema = z.object({
  linkId: z.string(),
  workspaceId: z.string(),
  /** The link's version once it was moved, so that a late call cannot undo a newer move. */
  version: z.int(),
});
export type LinkMove = z.infer<typeof linkMoveSchema>;
const movesSchema = z.object({ moves: z.array(linkMoveSchema).max(1000) });

interface OwnerStatistics extends Statistics {
  topLinks: { linkId: string; clicks: number }[];
}

export interface AnalyticsService {
  /** All-time clicks by people, in the order asked. */
  totals(request: z.infer<typeof linkIdsSchema>): Promise<number[]>;
  /** Throws a `Problem` for a bad zone, a backwards range or too many intervals. */
  linkStatistics(request: z.infer<typeof linkRangeSchema>): Promise<LinkStatistics>;
  ownerStatistics(request: z.infer<typeof ownerRangeSchema>): Promise<OwnerStatistics>;
  /** Forgets these links' counts for good. */
  erase(request: z.infer<typeof linkIdsSchema>): Promise<void>;
  /** Gives these links' clicks to other workspaces, also those still on their way. Repeat it until it succeeds. */
  move(request: z.infer<typeof movesSchema>): Promise<void>;
}

/** `send` takes a redirect's clicks while Kafka is away. */
export const analyticsContract: ServiceContract<
  AnalyticsService & { send(batches: ClickBatch[]): Promise<void> }
> = {
  name: 'analytics',
  calls: {
    send: { input: z.array(clickBatchSchema), deadlineMs: 4000, safeToRetry: true },
    totals: { input: linkIdsSchema, deadlineMs: 1000, safeToRetry: true },
    linkStatistics: { input: linkRangeSchema, deadlineMs: 8000, safeToRetry: true },
    ownerStatistics: { input: ownerRangeSchema, deadlineMs: 8000, safeToRetry: true },
    move: { input: movesSchema, deadlineMs: 8000, safeToRetry: true },
    erase: { input: linkIdsSchema, deadlineMs: 8000, safeToRetry: true },
  },
};

const ownerUpdateSchema = z.object({
  id: z.string(),
  /** Rises with each change to the account or workspace, so that a late call cannot undo a newer one. */
  revision: z.int(),
  /** Null until the address is confirmed. */
  confirmedEmail: z.string().nullable(),
  /** For an account that uses workspaces: how the history names it to their members. Never used for mail. */
  email: z.string().optional(),
  /** For a workspace: the confirmed addresses of its owners, who get its reminders. */
  ownerEmails: z.array(z.string()).optional(),
  /** `closed` is a deleted workspace that can still be restored, and `deleted` is final. */
  standing: z.enum(['active', 'suspended', 'closed', 'deleted']),
  /** For a deleted account: the workspace that gets its links, which are otherwise erased. */
  moveLinksTo: z.string().optional(),
  /** What an administrator last did, and when. For an account, `standing` tells the action. */
  moderation: z
    .object({ by: z.string(), at: z.number(), action: workspaceActionSchema.optional() })
    .nullable(),
});
export type OwnerUpdate = z.infer<typeof ownerUpdateSchema>;

export interface ShorteningService {
  /** Brings the links of an account or a workspace in line with it, a few seconds' work a call. Call again until it is done. */
  updateOwner(owner: OwnerUpdate): Promise<{ done: boolean }>;
}

export const shorteningContract: ServiceContract<ShorteningService> = {
  name: 'shortening',
  calls: { updateOwner: { input: ownerUpdateSchema, deadlineMs: 8000, safeToRetry: true } },
};
