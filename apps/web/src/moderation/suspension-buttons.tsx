import type { ReactNode } from 'react';
import { api } from '../api/client';
import { useSession } from '../api/session';
import { ActionButton } from '../ui/button';
import { DialogButton } from '../ui/dialog';
import { SuspensionEffects } from '../users/ending-keys';
import { useAccount } from './account-name';
import { moderate } from './admin-calls';

export function SuspendButton({ id }: { id: string }): ReactNode {
  const { user } = useSession();
  const { name, isGone } = useAccount(id);
  if (isGone || id === user?.id) return null;
  return (
    <DialogButton
      button={{ children: 'Suspend owner' }}
      title="Suspend this account?"
      confirm="Suspend"
      isDangerous
      action={() => moderate(api.suspendUser({ id }))}
      done="Account suspended."
    >
      <SuspensionEffects id={id} name={name} />
    </DialogButton>
  );
}

export function LiftSuspensionButton({ id }: { id: string }): ReactNode {
  return (
    <ActionButton action={() => moderate(api.unsuspendUser({ id }))} done="Suspension lifted.">
      Lift suspension
    </ActionButton>
  );
}
