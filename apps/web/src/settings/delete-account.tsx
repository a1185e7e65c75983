import type { User } from '@shorthop/client';
import type { ReactNode } from 'react';
import { ProofField } from '../accounts/proof-field';
import { api } from '../api/client';
import { refreshSession } from '../api/query-client';
import { leaveAccount } from '../shell/shown-user';
import { ExportLink } from '../transfers/export-link';
import { DialogButton } from '../ui/dialog';
import type { FormValues } from '../ui/form';
import { Card } from '../ui/page';

export function DeleteAccount({ user }: { user: User }): ReactNode {
  async function deleteAccount({ password }: FormValues): Promise<void> {
    await api.deleteUser({ id: user.id, body: { password } });
    leaveAccount();
    // Also clears the cookie, which the server would refuse on the next call.
    await refreshSession();
  }

  return (
    <Card
      title="Delete account"
      lead="Erases your links and their statistics. Export them first if you may want them."
    >
      <div className="actions">
        <ExportLink />
        <DialogButton
          button={{ look: 'danger', children: 'Delete account' }}
          title="Delete your account?"
          confirm="Delete for good"
          isDangerous
          action={deleteAccount}
          done="Your account is deleted."
        >
          <p className="muted">
            All of your short links stop working, printed ones too. This cannot be undone.
          </p>
          <ProofField data-autofocus />
        </DialogButton>
      </div>
    </Card>
  );
}
