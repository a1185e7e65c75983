import {
  can,
  membershipOf,
  type Actor,
  type Change,
  type ChangedFields,
  type LinkRef,
} from '@shorthop/contracts';
import {
  changeOf,
  createEventOf,
  editableFieldsOf,
  makerIdOf,
  type Link,
  type LinkStore,
} from '@shorthop/links';
import { letOthersRun } from '@shorthop/platform';
import type { LinkContext } from './context';
import { findLink } from './find-link';

const PAGE_SIZE = 1000;

type UnnamedChange = Omit<Change, 'by_name'>;

const DESCRIPTIONS: Partial<Record<Change['actor']['kind'], string>> = {
  admin: 'an administrator',
  token: 'someone with the management link',
  anonymous: 'someone without an account',
  system: 'Shorthop',
};

/** A link from format 1 has no event for its create. Undoing every later change gives it. */
async function reconstructCreate(store: LinkStore, link: Link): Promise<UnnamedChange> {
  let to: ChangedFields = editableFieldsOf(link);
  for (let before = link.version + 1; before > 2;) {
    const { events } = await store.history(link.id, before, PAGE_SIZE);
    for (const { from } of events) to = { ...to, ...from };
    before = events.at(-1)?.version ?? 0;
    await letOthersRun();
  }
  return changeOf({ ...createEventOf({ ...link, ownerId: makerIdOf(link), version: 1 }), to });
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

/**
 * Names who made each change. Members see each other's addresses, and those of former members, but not an
 * administrator's. An administrator sees every confirmed one.
 */
async function withNames(
  context: LinkContext,
  reader: Actor,
  link: Link,
  changes: UnnamedChange[],
): Promise<Change[]> {
  const ids = [...new Set(changes.flatMap(({ by }) => by ?? []))];
  const addresses = new Map((await context.addressesOf(ids)).map((known) => [known.id, known]));
  const isMember = membershipOf(reader, link.ownerId) !== undefined;
  const isAdmin = can(reader, 'moderate', null);

  function nameOf({ by, actor }: UnnamedChange): string {
    if (reader.kind === 'account' && by === reader.id) return reader.email;
    const { email, confirmedEmail } = addresses.get(by ?? '') ?? {};
    if (isAdmin && confirmedEmail) return confirmedEmail;
    if (isMember && email && actor.kind !== 'admin') return email;
    const account = isMember ? 'a former member' : 'a member of its workspace';
    return DESCRIPTIONS[actor.kind] ?? (by === link.ownerId ? "the link's owner" : account);
  }

  return changes.map((change) => ({ ...change, by_name: nameOf(change) }));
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
  return { changes: await withNames(context, actor, link, changes), next_before };
}
