import type { Link, Workspace } from '@shorthop/client';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { refreshLinks } from '../links/link-calls';
import { FormDialog } from '../ui/dialog';
import { SelectField } from '../ui/fields';
import { toast } from '../ui/toasts';
import { useWorkspaceOf, useWorkspaces } from './current-workspace';
import { canManage, moveTargets } from './rights';

interface MoveDialogProps {
  /** Such as "3 links". */
  amount: string;
  source: Workspace | undefined;
  onMove: (target: Workspace) => Promise<void> | void;
  onClose: () => void;
}

export function MoveDialog({ amount, source, onMove, onClose }: MoveDialogProps): ReactNode {
  const targets = moveTargets(source, useWorkspaces().all);

  async function move(id?: string): Promise<void> {
    const target = targets.find((each) => each.id === id);
    if (!target) throw new Error('You can no longer move links there.');
    await onMove(target);
  }

  return (
    <FormDialog
      title={`Move ${amount}`}
      confirm="Move"
      action={({ workspace }) => move(workspace)}
      onClose={onClose}
    >
      <p className="muted">
        A link keeps its address, history and statistics. Only an owner of its new workspace can move it back.
      </p>
      <SelectField
        label="To workspace"
        name="workspace"
        required
        defaultValue={targets.length === 1 ? targets[0]?.id : ''}
      >
        <option value="" disabled>
          Choose a workspace
        </option>
        {targets.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </SelectField>
    </FormDialog>
  );
}

export function MoveLinkDialog({ link, onClose }: { link: Link; onClose: () => void }): ReactNode {
  const source = useWorkspaceOf(link);

  async function moveTo({ id, name }: Workspace, undo?: () => Promise<void>): Promise<void> {
    await api
      .transferLink({ code: link.code, domain: link.domain, body: { workspace: id } })
      .finally(refreshLinks);
    toast(`Link moved to “${name}”.`, 'success', undo);
  }

  return (
    <MoveDialog
      amount="this link"
      source={source}
      onMove={(target) => moveTo(target, source && canManage(target) ? () => moveTo(source) : undefined)}
      onClose={onClose}
    />
  );
}
