import {
  can,
  Problem,
  tryAgainIn,
  workspaceFor,
  type AccountCaller,
  type TagView,
} from '@shorthop/contracts';
import type { Link, LinkPage } from '@shorthop/links';
import { chargeLimit, DAY_MS, letOthersRun, monotonicClock, SECOND_MS } from '@shorthop/platform';
import type { LinkContext } from './context';
import type { Revision } from './link-writer';

const LINKS_A_STEP = 200;
/** Well inside the 15 s that a gateway waits for an answer. */
const WORK_A_CALL_MS = 8 * SECOND_MS;
/** The daily limit is this many times the account's limit on imported links. */
const CHANGES_PER_IMPORTED_LINK = 10;

/** Deleted links too, so that restoring one does not bring an old tag back. */
function linksTagged(
  { store, clock }: LinkContext,
  ownerId: string,
  tag: string,
  cursor?: string,
): Promise<LinkPage> {
  return store.list({ ownerId, status: 'any', now: clock(), tags: [tag], limit: LINKS_A_STEP, cursor });
}

export async function listTags(
  context: LinkContext,
  actor: AccountCaller,
  workspace?: string,
): Promise<TagView[]> {
  const ownerId = workspaceFor(actor, 'list', workspace);
  return (await context.store.tagCounts(ownerId)).sort((a, b) => a.name.localeCompare(b.name));
}

/** Charges these links to the actor's daily limit, and answers as many of them as it allows. Throws if that is none. */
async function chargeFor(
  { counter, importsPerDay }: LinkContext,
  actor: AccountCaller,
  links: Link[],
): Promise<Link[]> {
  if (importsPerDay === null || links.length === 0 || can(actor, 'exceedQuotas', null)) return links;
  const max = importsPerDay * CHANGES_PER_IMPORTED_LINK;
  const limit = { key: `tag-changes:${actor.id}`, max, windowMs: DAY_MS, grantsPart: true };
  const { granted, retryAfterSeconds } = await chargeLimit(counter, limit, links.length);
  if (granted > 0) return links.slice(0, granted);
  const detail = `Renaming and removing tags may change ${max.toLocaleString('en')} links a day, and some still have this tag. ${tryAgainIn(retryAfterSeconds)}`;
  throw new Problem('rate_limited', detail, { retryAfterSeconds });
}

/**
 * Renames a tag on every link, or removes it if `newName` is null. A link that has both names keeps one. Unless
 * `isDone`, time or the daily limit ran out, and the same call goes on with the links that are left.
 */
export async function replaceTag(
  context: LinkContext,
  actor: AccountCaller,
  name: string,
  newName: string | null,
  workspace?: string,
): Promise<{ changed: number; isDone: boolean }> {
  const ownerId = workspaceFor(actor, 'edit', workspace);
  // A link may have moved to another workspace since it was listed.
  const revise: Revision = (link) =>
    link.ownerId === ownerId
      ? { tags: [...new Set(link.tags.flatMap((tag) => (tag === name ? (newName ?? []) : tag)))] }
      : {};
  const endsAt = monotonicClock() + WORK_A_CALL_MS;
  let changed = 0;
  let cursor: string | undefined;
  while (name !== newName) {
    const { links, nextCursor } = await linksTagged(context, ownerId, name, cursor);
    const allowed = await chargeFor(context, actor, links);
    await context.writer.changeAll(allowed, { by: actor, action: 'edit' }, revise);
    changed += allowed.length;
    if (allowed.length === links.length && nextCursor === null) break;
    if (allowed.length < links.length || monotonicClock() > endsAt) return { changed, isDone: false };
    cursor = nextCursor ?? undefined;
    await letOthersRun();
  }
  // If the new name is in use, this may be the retry of a rename whose answer was lost.
  if (changed === 0 && newName !== null && (await linksTagged(context, ownerId, newName)).links.length === 0)
    throw new Problem('not_found', 'No link of this workspace has this tag.');
  return { changed, isDone: true };
}
