import type { Invitation, NewInvitation } from '@shorthop/client';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { unlessGone } from '../api/api-error';
import { api } from '../api/client';
import { ActionButton } from '../ui/button';
import { Secret } from '../ui/copy-button';
import { SelectField, TextField } from '../ui/fields';
import { Form, FormError, Submit } from '../ui/form';
import { formatDate } from '../ui/format';
import { Notice } from '../ui/notice';
import { Card } from '../ui/page';
import { Loaded } from '../ui/states';
import { useWorkspace } from './current-workspace';
import { ROLES, type Role } from './roles';
import { changeWorkspace } from './workspace-calls';

export function Invitations(): ReactNode {
  const { id } = useWorkspace();
  const [email, setEmail] = useState('');
  const [role, setRole] = useState<Role>('editor');
  const [latest, setLatest] = useState<NewInvitation>();
  const open = useQuery({ queryKey: ['listInvitations', id], queryFn: () => api.listInvitations({ id }) });

  async function invite(body: { email: string; role: Role }): Promise<void> {
    setLatest(await changeWorkspace(api.createInvitation({ id, body })));
  }
  const submission = useMutation({ mutationFn: invite, onSuccess: () => setEmail('') });

  async function revoke(invitation_id: string): Promise<void> {
    await changeWorkspace(api.revokeInvitation({ id, invitation_id }).catch(unlessGone));
    if (latest?.id === invitation_id) setLatest(undefined);
  }

  return (
    <Card title="Invite someone" lead="An invitation works once, for its address, for a week.">
      <Form submission={submission} onSubmit={() => submission.mutate({ email, role })}>
        <div className="invite-fields">
          <TextField
            label="Email"
            name="email"
            type="email"
            placeholder="colleague@example.com"
            autoComplete="off"
            required
            value={email}
            onValue={setEmail}
          />
          <SelectField
            label="Role"
            name="role"
            hint={ROLES[role].may}
            value={role}
            onValue={(chosen) => setRole(chosen as Role)}
          >
            {Object.entries(ROLES).map(([value, { label }]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </SelectField>
        </div>
        <FormError />
        <div className="actions">
          <Submit>Invite</Submit>
        </div>
      </Form>
      {latest && (
        <Notice tone="success">
          <p>
            {latest.mailed
              ? `The invitation is on its way to ${latest.email}. You can also pass this link on yourself.`
              : `No mail was sent, so pass this link on to ${latest.email} yourself.`}{' '}
            It is not shown again.
          </p>
          <Secret label="invitation link" value={latest.url} />
        </Notice>
      )}
      <Loaded query={open}>
        {({ invitations }) =>
          invitations.length > 0 && (
            <ul className="rows inset flush" aria-label="Open invitations">
              {invitations.map((invitation) => (
                <Row
                  key={invitation.email}
                  invitation={invitation}
                  onRenew={() => invite({ email: invitation.email, role: invitation.role ?? 'viewer' })}
                  onRevoke={() => revoke(invitation.id)}
                />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}

interface RowProps {
  invitation: Invitation;
  onRenew: () => Promise<void>;
  onRevoke: () => Promise<void>;
}

function Row({ invitation: { email, role, expires_at }, onRenew, onRevoke }: RowProps): ReactNode {
  return (
    <li className="heading">
      <div>
        <strong>{email}</strong>
        <p className="muted small">
          {role && `${ROLES[role].label} · `}Invited until {formatDate(expires_at)}
        </p>
      </div>
      <div className="actions">
        <ActionButton
          aria-label={`Invite again: ${email}`}
          action={onRenew}
          done="Invited again. The earlier link no longer works."
        >
          Invite again
        </ActionButton>
        <ActionButton
          aria-label={`Revoke the invitation of ${email}`}
          action={onRevoke}
          done="Invitation revoked."
        >
          Revoke
        </ActionButton>
      </div>
    </li>
  );
}
