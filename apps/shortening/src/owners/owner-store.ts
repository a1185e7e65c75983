import type { OwnerUpdate } from '@shorthop/contracts';

/** A pass over all of an owner's links that brings them in line with its standing. */
export interface Sweep {
  cursor: string | null;
  /** The second pass, which catches links that were written during the first. */
  isRepeat: boolean;
  dueAt: number;
}

/** What shortening knows of an account or a workspace. One that the gateway never mentioned is active, with no confirmed address. */
export interface Owner extends Omit<OwnerUpdate, 'moderation'> {
  sweep: Sweep | null;
  /** Counts our own writes, from 1. */
  version: number;
}

export interface OwnerStore {
  /** Those that exist, in any order. */
  get(ids: string[]): Promise<Owner[]>;
  /** False unless the stored version is the one before, or there is none and this is version 1. */
  save(owner: Owner): Promise<boolean>;
  /** The owner whose sweep is longest due. */
  findDue(now: number): Promise<Owner | null>;
}
