import type { Change, ChangedFields } from '@shorthop/contracts';
import { changeOf, createEventOf, editableFieldsOf, type Link, type LinkStore } from '@shorthop/links';
import { letOthersRun } from '@shorthop/platform';

const PAGE_SIZE = 1000;

/** A link from format 1 has no event for its create. Undoing every later change gives it. */
async function reconstructCreate(store: LinkStore, link: Link): Promise<Change> {
  let to: ChangedFields = editableFieldsOf(link);
  let { ownerId } = link;
  for (let before = link.version + 1; before > 2;) {
    const { events } = await store.history(link.id, before, PAGE_SIZE);
    for (const { from, action } of events) {
      to = { ...to, ...from };
      if (action === 'claim') ownerId = null;
    }
    before = events.at(-1)?.version ?? 0;
    await letOthersRun();
  }
  return changeOf({ ...createEventOf({ ...link, ownerId, version: 1 }), to });
}

/** One page of a link's history, newest first. */
export async function historyOf(
  store: LinkStore,
  link: Link,
  before = Infinity,
): Promise<{ changes: Change[]; next_before: number | null }> {
  if (link.purgedAt !== null || before <= 1) return { changes: [], next_before: null };
  const { events, hasMore } = await store.history(link.id, Math.min(before, link.version + 1), PAGE_SIZE);
  const changes = events.map(changeOf);
  const oldest = events.at(-1);
  if (oldest?.action === 'create') return { changes, next_before: null };
  if (oldest && (hasMore || events.length === PAGE_SIZE)) return { changes, next_before: oldest.version };
  return { changes: [...changes, await reconstructCreate(store, link)], next_before: null };
}
