import type { LinkStatus, Rule, SplitTarget, Threat } from '@shorthop/contracts';
import type { LinkId } from './link-id';

/** Each is set and lifted on its own, so that ending a suspension leaves an administrator's block standing. */
type BlockReason = 'admin' | 'unsafe' | 'suspension';

/** A link as stored: plain JSON, with times in milliseconds. It is never removed, only purged to a tombstone. */
export interface Link {
  id: LinkId;
  domain: string;
  /** As typed or generated. */
  code: string;
  /** An alias is matched without regard to case; generated and imported codes are matched exactly. */
  isAlias: boolean;
  /** The code came from a file, so somebody typed it, however much it looks like a generated one. */
  isImportedCode: boolean;
  /** Null once purged. */
  longUrl: string | null;
  title: string | null;
  tags: string[];
  passwordHash: string | null;
  forwardQuery: boolean;
  rules: Rule[];
  split: SplitTarget[];

  ownerId: string | null;
  /** For an anonymous link: the token that its maker got, and the one that was mailed. */
  manageTokenHash: string | null;
  contact: { email: string; tokenHash: string; confirmed: boolean } | null;
  /** Made from a bare `long_url` and never edited, so the same request gets it back. */
  reusable: boolean;
  /** Stands for the `Idempotency-Key` that made it, so that a retry knows its own link. */
  requestMark: string | null;
  importedClicks: number;

  createdAt: number;
  updatedAt: number;
  updatedBy: string | null;
  /** What users see and name in `If-Match`. */
  version: number;

  expiresAt: number | null;
  deletedAt: number | null;
  purgedAt: number | null;
  blockedAt: Partial<Record<BlockReason, number>>;
  /** Set while Web Risk, and no blocklist, is the cause of `blockedAt.unsafe`. Read it with `threatOf`. */
  threat: Threat | null;

  /** When each background task is next due for this link; null for never. */
  purgeAt: number | null;
  remindAt: number | null;
  recheckAt: number | null;

  /** Unique to each write, bookkeeping too: what compare-and-set compares, and how a retry finds itself there. */
  writeId: string;
  /** The time of that write, by which cache repair and incremental backups find it. */
  writtenAt: number;
}

export function isBlocked(link: Pick<Link, 'blockedAt'>): boolean {
  return Object.keys(link.blockedAt).length > 0;
}

/** The Web Risk verdict, fresh or not, if nothing else blocks the link. */
export function threatOf({ blockedAt, threat }: Pick<Link, 'blockedAt' | 'threat'>): Threat | null {
  return blockedAt.unsafe !== undefined && Object.keys(blockedAt).length === 1 ? threat : null;
}

export function statusOf(link: Link, now: number): LinkStatus {
  if (link.deletedAt !== null) return 'deleted';
  if (isBlocked(link)) return 'blocked';
  return link.expiresAt !== null && link.expiresAt <= now ? 'expired' : 'active';
}

/** Every URL that a visit to the link can reach. */
export function destinationsOf(link: Pick<Link, 'longUrl' | 'rules' | 'split'>): string[] {
  const options = [...link.rules, ...link.split].map((option) => option.long_url);
  return [...new Set(link.longUrl === null ? options : [link.longUrl, ...options])];
}
