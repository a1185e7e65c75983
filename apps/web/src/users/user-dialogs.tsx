import type { AdminUser } from '@shorthop/client';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { moderate } from '../moderation/admin-calls';
import { FormDialog } from '../ui/dialog';
import { EndingKeys, SuspensionEffects } from './ending-keys';

export interface UserDialogProps {
  user: AdminUser;
  onClose: () => void;
}

export function PromoteDialog({ user: { id, email }, onClose }: UserDialogProps): ReactNode {
  return (
    <FormDialog
      title="Make this account an administrator?"
      confirm="Make administrator"
      action={() => moderate(api.administerUser({ id, body: { role: 'admin' } }))}
      done="Role changed."
      onClose={onClose}
    >
      <p className="muted">
        <strong>{email}</strong> can then read and block every link, and manage every account, yours included.
      </p>
    </FormDialog>
  );
}

export function DeactivateDialog({ user: { id, email }, onClose }: UserDialogProps): ReactNode {
  return (
    <FormDialog
      title="Deactivate this account?"
      confirm="Deactivate"
      isDangerous
      action={() => moderate(api.administerUser({ id, body: { active: false } }))}
      done="Account deactivated."
      onClose={onClose}
    >
      <p className="muted">
        <strong>{email}</strong> is signed out and cannot sign in. Their links keep working. You can
        reactivate the account, but not its API keys.
      </p>
      <EndingKeys userId={id} />
    </FormDialog>
  );
}

export function SuspendDialog({ user: { id, email }, onClose }: UserDialogProps): ReactNode {
  return (
    <FormDialog
      title="Suspend this account?"
      confirm="Suspend"
      isDangerous
      action={() => moderate(api.suspendUser({ id }))}
      done="Account suspended."
      onClose={onClose}
    >
      <SuspensionEffects id={id} name={email} />
    </FormDialog>
  );
}

export function ResetTotpDialog({ user: { id, email }, onClose }: UserDialogProps): ReactNode {
  return (
    <FormDialog
      title="Reset this second factor?"
      confirm="Reset"
      isDangerous
      action={() => moderate(api.resetUserTotp({ id }))}
      done="Second factor turned off."
      onClose={onClose}
    >
      <p className="muted">
        <strong>{email}</strong> then signs in without a code. Make sure that it is really they who asked.
      </p>
    </FormDialog>
  );
}
