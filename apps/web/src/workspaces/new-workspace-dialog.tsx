import type { ReactNode } from 'react';
import { api } from '../api/client';
import { FormDialog } from '../ui/dialog';
import type { FormValues } from '../ui/form';
import { openWorkspace } from './current-workspace';
import { changeWorkspace } from './workspace-calls';
import { defaultTtlOf, LifetimeField, NameField } from './workspace-fields';

async function create({ name = '', default_ttl }: FormValues): Promise<void> {
  const body = { name, default_ttl: defaultTtlOf(default_ttl) };
  const { id } = await changeWorkspace(api.createWorkspace({ body }));
  openWorkspace(id, '/app/members');
}

export function NewWorkspaceDialog({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <FormDialog
      title="New workspace"
      confirm="Create workspace"
      done="Workspace created."
      action={create}
      onClose={onClose}
    >
      <p className="muted">
        Its members share its links, tags and statistics. The links stay when someone leaves.
      </p>
      <NameField />
      <LifetimeField />
    </FormDialog>
  );
}
