import type { Link } from '@shorthop/links';
import { DAY_MS } from '@shorthop/platform';

const GRACE_MS = 30 * DAY_MS;
const OWNED_EXPIRY_GRACE_MS = 365 * DAY_MS;

/** When the background tasks are due for `link`, which replaces `previous` or is new. The writer calls it. */
export function scheduleOf(
  link: Link,
  previous: Link | null,
  now: number,
): Pick<Link, 'purgeAt' | 'remindAt'> {
  const { deletedAt, expiresAt, ownerId, purgedAt, remindAt } = link;
  if (purgedAt !== null) return { purgeAt: null, remindAt: null };
  if (deletedAt !== null) return { purgeAt: deletedAt + GRACE_MS, remindAt: null };
  if (expiresAt === null) return { purgeAt: null, remindAt: null };
  return { purgeAt: expiresAt + (ownerId === null ? GRACE_MS : OWNED_EXPIRY_GRACE_MS), remindAt };
}
