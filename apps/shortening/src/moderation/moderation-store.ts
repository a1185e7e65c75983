import type { AdminActionView } from '@shorthop/contracts';
import type { LinkId } from '@shorthop/links';

/** Nothing is kept of who made a report. */
export interface Report {
  /** A `timedId`. */
  id: string;
  at: number;
  linkId: LinkId;
  reason: string;
}

export interface AdminAction {
  /** A `timedId`. */
  id: string;
  at: number;
  by: string;
  action: AdminActionView['action'];
  target: { domain: string; code: string } | { accountId: string };
}

/** A finding that must not block its link again. */
export interface Overruling {
  id: string;
  linkId: LinkId;
}

/** Adding an id that is there already changes nothing. Lists hold the ids below `before`, highest first. */
export interface ModerationStore {
  addReport(report: Report): Promise<void>;
  reports(before: string, limit: number): Promise<Report[]>;
  removeReport(id: string): Promise<Report | null>;
  addAction(action: AdminAction): Promise<void>;
  actions(before: string, limit: number): Promise<AdminAction[]>;
  overrule(overrulings: Overruling[]): Promise<void>;
  /** The ids of these links' overrulings. */
  overruledFor(linkIds: LinkId[]): Promise<string[]>;
  /** Removes these links' reports and overrulings. */
  erase(linkIds: LinkId[]): Promise<void>;
}
