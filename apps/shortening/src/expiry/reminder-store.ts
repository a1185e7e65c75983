import type { LinkId } from '@shorthop/links';

/** One link's place in a digest that is not sent yet. It names no address. */
export interface Notice {
  /** The link's id, a line break and the recipient, so that gathering twice lists it once. Format 1 has only the first. */
  id: string;
  /** The `recipientKeyOf` the address. */
  recipient: string;
}

export function noticeOf(linkId: LinkId, recipient: string): Notice {
  return { id: `${linkId}\n${recipient}`, recipient };
}

export function linkIdOf({ id }: Notice): LinkId {
  return id.replace(/\n.*/, '');
}

export interface Digest {
  recipient: string;
  /** Some of its links. */
  linkIds: LinkId[];
  count: number;
}

export interface ReminderStore {
  addNotices(notices: Notice[]): Promise<void>;
  /** Any one recipient's notices; null when there are none. */
  nextDigest(maxLinks: number): Promise<Digest | null>;
  /** Removes up to `limit` of the recipient's notices. */
  removeNotices(recipient: string, limit: number): Promise<void>;
  setUnsubscribed(recipient: string, isUnsubscribed: boolean): Promise<void>;
  isUnsubscribed(recipient: string): Promise<boolean>;
}
