import type { Tag } from '@shorthop/client';
import { useState, type ReactNode } from 'react';
import { api } from '../api/client';
import { retagAction, untagAction } from '../link-list/bulk-actions';
import { runBulkAction } from '../link-list/bulk-run';
import { refreshLinks } from '../links/link-calls';
import { Combobox } from '../ui/combobox';
import { FormDialog } from '../ui/dialog';
import { Field } from '../ui/fields';
import { countOf } from '../ui/format';
import { Notice } from '../ui/notice';
import { useWorkspace } from '../workspaces/current-workspace';

/** Waits out a rate limit, which a tag on very many links can reach. */
const PATIENT = { retries: 5 };

/** One call changes a bounded number of links, and answers 202 while more are left. */
async function untilFinished(call: () => Promise<Response>): Promise<void> {
  try {
    while ((await call()).status === 202);
  } finally {
    await refreshLinks();
  }
}

/** A URL cannot have `.` or `..` as a path segment, so a tag of that name is changed link by link. */
async function replaceTag(workspace: string, name: string, newName: string | null): Promise<void> {
  if (name === '.' || name === '..') {
    const action = newName === null ? untagAction([name]) : retagAction(name, newName);
    if (!(await runBulkAction(action, { workspace, q: '', tags: [name], domain: '', status: '' })))
      throw new Error('Some links still have this tag.');
    return;
  }
  await untilFinished(() =>
    newName === null
      ? api.request('deleteTag', { workspace, name }, PATIENT)
      : api.request('renameTag', { workspace, name, body: { name: newName } }, PATIENT),
  );
}

interface TagDialogProps {
  tag: Tag;
  onClose: () => void;
}

/** Giving a tag the name of another merges the two. */
export function RenameTagDialog({
  tag,
  all,
  onlyMerges,
  onClose,
}: TagDialogProps & { all: Tag[]; onlyMerges: boolean }): ReactNode {
  const workspace = useWorkspace().id;
  const [others] = useState(() => all.map(({ name }) => name).filter((name) => name !== tag.name));
  const [typed, setTyped] = useState(onlyMerges ? '' : tag.name);
  const name = typed.trim();
  const merges = others.includes(name);

  async function rename(): Promise<void> {
    if (onlyMerges && !merges) throw new Error('Pick one of your other tags.');
    if (name === tag.name) throw new Error('That is its name already.');
    await replaceTag(workspace, tag.name, name);
  }

  return (
    <FormDialog
      title={`${onlyMerges ? 'Merge' : 'Rename'} “${tag.name}”`}
      confirm={merges || onlyMerges ? 'Merge' : 'Rename'}
      done={merges ? 'Tags merged.' : 'Tag renamed.'}
      action={rename}
      onClose={onClose}
    >
      <Field label={onlyMerges ? 'Merge into' : 'New name'} name="name">
        {(control) => (
          <Combobox
            {...control}
            required
            maxLength={64}
            value={typed}
            onValue={setTyped}
            suggestions={others.filter((other) => other !== name)}
          />
        )}
      </Field>
      {merges && (
        <Notice tone="info">
          The {countOf(tag.links, 'link')} with “{tag.name}” will have “{name}” in its place. A merge cannot
          be undone.
        </Notice>
      )}
    </FormDialog>
  );
}

export function RemoveTagDialog({ tag, onClose }: TagDialogProps): ReactNode {
  const workspace = useWorkspace().id;
  return (
    <FormDialog
      title={`Remove “${tag.name}”?`}
      confirm="Remove tag"
      isDangerous
      done="Tag removed."
      action={() => replaceTag(workspace, tag.name, null)}
      onClose={onClose}
    >
      <p className="muted">It is taken off {countOf(tag.links, 'link')}. No link is deleted.</p>
    </FormDialog>
  );
}
