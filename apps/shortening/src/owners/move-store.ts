import type { LinkId } from '@shorthop/links';

/** Notes that a link may have changed workspace, until its clicks are known to have followed. */
export interface PendingMove {
  id: string;
  linkId: LinkId;
  dueAt: number;
}

export interface MoveStore {
  /** Replaces any with the same id. */
  put(moves: PendingMove[]): Promise<void>;
  /** Longest due first. */
  findDue(now: number, limit: number): Promise<PendingMove[]>;
  remove(ids: string[]): Promise<void>;
}
