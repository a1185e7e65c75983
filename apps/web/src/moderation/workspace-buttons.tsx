import type { AdminWorkspace } from '@shorthop/client';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { refreshSession } from '../api/query-client';
import { ActionButton } from '../ui/button';
import { DialogButton } from '../ui/dialog';
import { TextField } from '../ui/fields';
import { moderate } from './admin-calls';

/** The session lists the administrator's own workspaces, and this may be one of them. */
const moderateWorkspace = (call: Promise<unknown>): Promise<void> => moderate(call).then(refreshSession);

export function WorkspaceSuspensionButton({
  workspace: { id, name, suspended },
}: {
  workspace: AdminWorkspace;
}): ReactNode {
  if (suspended) {
    return (
      <ActionButton
        action={() => moderateWorkspace(api.unsuspendWorkspace({ id }))}
        done="Suspension lifted."
      >
        Lift suspension
      </ActionButton>
    );
  }
  return (
    <DialogButton
      button={{ children: 'Suspend workspace' }}
      title={`Suspend “${name}”?`}
      confirm="Suspend"
      isDangerous
      action={() => moderateWorkspace(api.suspendWorkspace({ id }))}
      done="Workspace suspended."
    >
      <p className="muted">
        Until you lift the suspension, all of its links are blocked and its members can only read it. They
        keep their accounts and their other workspaces.
      </p>
    </DialogButton>
  );
}

export function AssignOwnerButton({ workspace: { id, name } }: { workspace: AdminWorkspace }): ReactNode {
  return (
    <DialogButton
      button={{ children: 'Give it an owner' }}
      title={`A new owner for “${name}”`}
      confirm="Make owner"
      action={({ email = '' }) => moderateWorkspace(api.assignWorkspaceOwner({ id, body: { email } }))}
      done="The workspace has an owner again."
    >
      <TextField
        label="Email"
        name="email"
        type="email"
        hint="Of an existing account, which need not be a member yet."
        autoComplete="off"
        required
        data-autofocus
      />
    </DialogButton>
  );
}
