import type { AdminActionView } from '@shorthop/contracts';
import type { LinkId } from '@shorthop/links';

/** Nothing is kept of who made a report. */
export interface Report {
  /** A `timedId`. */
  id: string;
  at: number;
  linkId: LinkId;
  reason: string;
  /** Where the link led then. Reports made with version 0.1 lack it. */
  destinations?: string[];
}

export interface AdminAction {
  /** A `timedId`. */
  id: string;
  at: number;
  by: string;
  action: AdminActionView['action'];
  target: { domain: string; code: string } | { accountId: string } | { workspaceId: string };
}

/** An administrator's decision that one list entry must not block one link again. */
export interface Overruling {
  id: string;
  linkId: LinkId;
}

/** Adding an id that is there already changes nothing. Lists hold the ids below `before`, highest first. */
export interface ModerationStore {
  addReport(report: Report): Promise<void>;
  reports(before: string, limit: number): Promise<Report[]>;
  removeReport(id: string): Promise<Report | null>;
  removeReportsOf(linkId: LinkId): Promise<void>;
  addAction(action: AdminAction): Promise<void>;
  actions(before: string, limit: number): Promise<AdminAction[]>;
  overrule(overrulings: Overruling[]): Promise<void>;
  /** The ids of these links' overrulings. */
  overruledFor(linkIds: LinkId[]): Promise<string[]>;
  /** Removes these links' reports and overrulings. */
  erase(linkIds: LinkId[]): Promise<void>;
}
