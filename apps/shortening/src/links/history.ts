import { can, type Actor, type Change, type ChangedFields, type LinkRef } from '@shorthop/contracts';
import { changeOf, createEventOf, editableFieldsOf, type Link, type LinkStore } from '@shorthop/links';
import { letOthersRun } from '@shorthop/platform';
import type { LinkContext } from './context';
import { findLink } from './find-link';

const PAGE_SIZE = 1000;

type UnnamedChange = Omit<Change, 'by_name'>;

const DESCRIPTIONS: Record<Change['actor']['kind'], string> = {
  account: "the link's owner",
  api_key: "the link's owner",
  import: "the link's owner",
  admin: 'an administrator',
  token: 'someone with the management link',
  anonymous: 'someone without an account',
  system: 'Shorthop',
};

/** A link from format 1 has no event for its create. Undoing every later change gives it. */
async function reconstructCreate(store: LinkStore, link: Link): Promise<UnnamedChange> {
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

async function pageOf(
  store: LinkStore,
  link: Link,
  before = Infinity,
): Promise<{ changes: UnnamedChange[]; next_before: number | null }> {
  if (link.purgedAt !== null || before <= 1) return { changes: [], next_before: null };
  const { events, hasMore } = await store.history(link.id, Math.min(before, link.version + 1), PAGE_SIZE);
  const changes = events.map(changeOf);
  const oldest = events.at(-1);
  if (oldest?.action === 'create') return { changes, next_before: null };
  if (oldest && (hasMore || events.length === PAGE_SIZE)) return { changes, next_before: oldest.version };
  return { changes: [...changes, await reconstructCreate(store, link)], next_before: null };
}

/** The email addresses, by account, that the reader may see: their own, and for an administrator every confirmed one. */
async function namesFor(
  context: LinkContext,
  reader: Actor,
  changes: UnnamedChange[],
): Promise<Map<string | null, string>> {
  const ids = [...new Set(changes.flatMap(({ by }) => by ?? []))];
  const names = new Map<string | null, string>(
    can(reader, 'moderate', null) ? await context.confirmedEmailsOf(ids) : [],
  );
  return reader.kind === 'account' ? names.set(reader.id, reader.email) : names;
}

/** One page of a link's history, newest first. */
export async function readHistory(
  context: LinkContext,
  actor: Actor,
  ref: LinkRef,
  before?: number,
): Promise<{ changes: Change[]; next_before: number | null }> {
  const link = await findLink(context, actor, 'read', ref);
  const { changes, next_before } = await pageOf(context.store, link, before);
  const names = await namesFor(context, actor, changes);
  return {
    changes: changes.map((change) => ({
      ...change,
      by_name: names.get(change.by) ?? DESCRIPTIONS[change.actor.kind],
    })),
    next_before,
  };
}
