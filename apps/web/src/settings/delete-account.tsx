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
import {
  ERASE_LINKS,
  FateOfLinks,
  HandOverFirst,
  useWorkspacesToHandOver,
} from '../workspaces/account-leaving';

export function DeleteAccount({ user }: { user: User }): ReactNode {
  const toHandOver = useWorkspacesToHandOver(user.id);

  async function deleteAccount({ password, move_links_to: choice }: FormValues): Promise<void> {
    const move_links_to = choice === ERASE_LINKS ? undefined : choice;
    await api.deleteUser({ id: user.id, body: { password, move_links_to } });
    leaveAccount();
    // Also clears the cookie, which the server would refuse on the next call.
    await refreshSession();
  }

  return (
    <Card
      title="Delete account"
      lead="Erases your personal links and their statistics. You can export them first, or move them to a shared workspace."
    >
      {toHandOver.length > 0 && <HandOverFirst workspaces={toHandOver} />}
      <div className="actions">
        <ExportLink />
        {toHandOver.length === 0 && (
          <DialogButton
            button={{ look: 'danger', children: 'Delete account' }}
            title="Delete your account?"
            confirm="Delete for good"
            isDangerous
            action={deleteAccount}
            done="Your account is deleted."
          >
            <p className="muted">This cannot be undone.</p>
            <FateOfLinks accountId={user.id} />
            <ProofField data-autofocus />
          </DialogButton>
        )}
      </div>
    </Card>
  );
}
