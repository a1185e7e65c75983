import { isDeepStrictEqual } from 'node:util';
import type { Change, ChangedFields } from '@shorthop/contracts';
import type { Link, LinkStore } from '@shorthop/links';
import { toRfc3339 } from '@shorthop/platform';
import { editableFieldsOf } from './link-view';

const PAGE_SIZE = 1000;

/** The history entry that leads from one version of a link to the next. It holds only the fields that differ. */
export function changeBetween(before: Link, after: Link, action: Change['action']): Change {
  const from = editableFieldsOf(before);
  const to = editableFieldsOf(after);
  const names = (Object.keys(from) as (keyof ChangedFields)[]).filter((name) =>
    name === 'has_password'
      ? before.passwordHash !== after.passwordHash
      : !isDeepStrictEqual(from[name], to[name]),
  );
  const pick = (fields: ChangedFields): ChangedFields | null =>
    names.length === 0 ? null : Object.fromEntries(names.map((name) => [name, fields[name]]));
  const { version, updatedAt, updatedBy: by } = after;
  return { version, at: toRfc3339(updatedAt), by, action, from: pick(from), to: pick(to) };
}

/** Most links are never edited, so the first entry is not stored: undoing every change gives it. */
async function firstChangeOf(store: LinkStore, link: Link): Promise<Change> {
  let to: ChangedFields = editableFieldsOf(link);
  for (let before = link.version + 1; before > 2;) {
    const changes = await store.history(link.id, before, PAGE_SIZE);
    for (const change of changes) to = { ...to, ...change.from };
    before = changes.at(-1)?.version ?? 0;
  }
  return { version: 1, at: toRfc3339(link.createdAt), by: link.ownerId, action: 'create', from: null, to };
}

export async function historyOf(store: LinkStore, link: Link, before = Infinity): Promise<Change[]> {
  if (link.purgedAt !== null || before <= 1) return [];
  const changes = await store.history(link.id, Math.min(before, link.version + 1), PAGE_SIZE);
  return changes.length === PAGE_SIZE ? changes : [...changes, await firstChangeOf(store, link)];
}
