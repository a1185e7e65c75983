import { useState, type ReactNode } from 'react';
import { useSession } from '../api/session';
import { withTags } from '../editor/draft';
import { TagPicker, type PickedTags } from '../tags/tag-picker';
import { FormDialog } from '../ui/dialog';
import { Choice } from '../ui/fields';
import { formatDuration } from '../ui/format';
import { useWorkspace } from '../workspaces/current-workspace';
import { MoveDialog } from '../workspaces/move-dialog';
import {
  deleteAction,
  extendAction,
  moveAction,
  tagAction,
  untagAction,
  type BulkAction,
} from './bulk-actions';

const DAY_SECONDS = 86_400;

export interface BulkDialogProps {
  /** Such as "3 links". */
  amount: string;
  /** The tags on the selected links, if all of those are shown. */
  tagsInUse?: string[];
  onRun: (action: BulkAction) => void;
  onClose: () => void;
}

function TagsDialog({
  removes,
  amount,
  tagsInUse,
  onRun,
  onClose,
}: BulkDialogProps & { removes: boolean }): ReactNode {
  const [picked, setPicked] = useState<PickedTags>({ tags: [], nextTag: '' });

  async function run(): Promise<void> {
    const tags = withTags(picked.tags, picked.nextTag);
    if (tags.length === 0) throw new Error('Pick at least one tag.');
    onRun(removes ? untagAction(tags) : tagAction(tags));
  }

  return (
    <FormDialog
      title={removes ? `Remove tags from ${amount}` : `Add tags to ${amount}`}
      confirm={removes ? 'Remove tags' : 'Add tags'}
      action={run}
      onClose={onClose}
    >
      <TagPicker value={picked} onChange={setPicked} among={removes ? tagsInUse : undefined} />
    </FormDialog>
  );
}

export const TagDialog = (props: BulkDialogProps): ReactNode => <TagsDialog {...props} removes={false} />;
export const UntagDialog = (props: BulkDialogProps): ReactNode => <TagsDialog {...props} removes />;

export function ExtendManyDialog({ amount, onRun, onClose }: BulkDialogProps): ReactNode {
  const defaultTtl = useSession().instance.default_ttl;
  const lifetimes = [...new Set([90 * DAY_SECONDS, 365 * DAY_SECONDS, defaultTtl ?? 365 * DAY_SECONDS])].sort(
    (a, b) => a - b,
  );
  return (
    <FormDialog
      title={`Extend ${amount}`}
      confirm="Extend"
      action={async ({ ttl }) => onRun(extendAction(ttl ? Number(ttl) : null))}
      onClose={onClose}
    >
      <p className="muted">A link that lasts longer already is left as it is.</p>
      {lifetimes.map((seconds) => (
        <Choice
          key={seconds}
          type="radio"
          name="ttl"
          value={seconds}
          defaultChecked={seconds === lifetimes.at(-1)}
          label={`To ${formatDuration(seconds)} from now`}
        />
      ))}
      <Choice type="radio" name="ttl" value="" label="For good" />
    </FormDialog>
  );
}

export function MoveManyDialog({ amount, onRun, onClose }: BulkDialogProps): ReactNode {
  const source = useWorkspace();
  return (
    <MoveDialog
      amount={amount}
      source={source}
      onMove={(target) => onRun(moveAction(source, target))}
      onClose={onClose}
    />
  );
}

/** For links that are not all in view. */
export function DeleteManyDialog({ amount, onRun, onClose }: BulkDialogProps): ReactNode {
  return (
    <FormDialog
      title={`Delete ${amount}?`}
      confirm="Delete"
      isDangerous
      action={async () => onRun(deleteAction)}
      onClose={onClose}
    >
      <p className="muted">They stop working at once. You can restore them for 30 days.</p>
    </FormDialog>
  );
}
