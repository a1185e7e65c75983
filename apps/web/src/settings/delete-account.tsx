import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { PasswordField } from '../accounts/account-fields';
import { send } from '../api/client';
import { refreshSession } from '../api/query-client';
import { ExportLink } from '../transfers/export-link';
import { DialogButton } from '../ui/dialog';
import type { FormValues } from '../ui/form';
import { Card } from '../ui/page';

export function DeleteAccount(): ReactNode {
  const [, navigate] = useLocation();

  async function deleteAccount(body: FormValues): Promise<void> {
    await send('DELETE', '/users/me', { body });
    navigate('/');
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
          <PasswordField />
        </DialogButton>
      </div>
    </Card>
  );
}
