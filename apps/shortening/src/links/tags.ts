import { authorize, Problem, type AccountCaller, type TagView } from '@shorthop/contracts';
import type { LinkPage } from '@shorthop/links';
import { letOthersRun, SECOND_MS } from '@shorthop/platform';
import type { LinkContext } from './context';

const LINKS_A_STEP = 200;
/** Well inside the 15 s that a gateway waits for an answer. */
const WORK_A_CALL_MS = 8 * SECOND_MS;

/** Deleted links too, so that restoring one does not bring an old tag back. */
function linksTagged(
  { store, clock }: LinkContext,
  ownerId: string,
  tag: string,
  cursor?: string,
): Promise<LinkPage> {
  return store.list({ ownerId, status: 'any', now: clock(), tags: [tag], limit: LINKS_A_STEP, cursor });
}

export async function listTags(context: LinkContext, actor: AccountCaller): Promise<TagView[]> {
  authorize(actor, 'list', actor.id);
  return (await context.store.tagCounts(actor.id)).sort((a, b) => a.name.localeCompare(b.name));
}

/**
 * Renames a tag on every link, or removes it if `newName` is null. A link that has both names keeps one. Unless
 * `isDone`, time ran out, and the same call goes on with the links that are left.
 */
export async function replaceTag(
  context: LinkContext,
  actor: AccountCaller,
  name: string,
  newName: string | null,
): Promise<{ changed: number; isDone: boolean }> {
  authorize(actor, 'edit', actor.id);
  const endsAt = performance.now() + WORK_A_CALL_MS;
  let changed = 0;
  let cursor: string | undefined;
  while (name !== newName && performance.now() < endsAt) {
    const page = await linksTagged(context, actor.id, name, cursor);
    await context.writer.changeAll(page.links, { by: actor.id, action: 'edit' }, ({ tags }) => ({
      tags: [...new Set(tags.flatMap((tag) => (tag === name ? (newName ?? []) : tag)))],
    }));
    changed += page.links.length;
    cursor = page.nextCursor ?? undefined;
    if (cursor === undefined) break;
    await letOthersRun();
  }
  // If the new name is in use, this may be the retry of a rename whose answer was lost.
  if (changed === 0 && newName !== null && (await linksTagged(context, actor.id, newName)).links.length === 0)
    throw new Problem('not_found', 'None of your links has this tag.');
  return { changed, isDone: cursor === undefined };
}
