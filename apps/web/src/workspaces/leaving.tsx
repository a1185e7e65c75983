import type { Member } from '@shorthop/client';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { unlessGone } from '../api/api-error';
import { api } from '../api/client';
import { DialogButton } from '../ui/dialog';
import { SelectField } from '../ui/fields';
import type { FormValues } from '../ui/form';
import { formatDate } from '../ui/format';
import { Notice } from '../ui/notice';
import { Loaded } from '../ui/states';
import { useWorkspace } from './current-workspace';
import { canManage } from './rights';
import { isLastOwner, nameOf } from './roles';
import { changeWorkspace, exitWorkspace } from './workspace-calls';

export function RemoveButton({ member }: { member: Member }): ReactNode {
  const { id } = useWorkspace();
  const name = nameOf(member);
  return (
    <DialogButton
      button={{ children: 'Remove', 'aria-label': `Remove ${member.email}` }}
      title={`Remove ${name}?`}
      confirm="Remove"
      isDangerous
      done={`${name} is removed.`}
      action={() => changeWorkspace(api.removeMember({ id, user_id: member.id }).catch(unlessGone))}
    >
      <p className="muted">
        They lose this workspace at once. The links that they made stay, and keep working.
      </p>
      <EndingKeys member={member} />
    </DialogButton>
  );
}

/** The last owner names the next one. With nobody to name, the way out is to delete the workspace. */
export function LeaveButton({ self, members }: { self: Member; members: Member[] }): ReactNode {
  const workspace = useWorkspace();
  const { id, name } = workspace;
  const mustHandOver = isLastOwner(self.id, members);
  const successors = members.filter((member) => member.active && member.id !== self.id);
  if (mustHandOver && (successors.length === 0 || !canManage(workspace))) return null;

  async function leave({ successor }: FormValues): Promise<void> {
    if (successor) await api.editMember({ id, user_id: successor, body: { role: 'owner' } });
    await exitWorkspace(self.id, api.removeMember({ id, user_id: self.id }));
  }

  return (
    <DialogButton
      button={{ children: 'Leave' }}
      title={`Leave “${name}”?`}
      confirm={mustHandOver ? 'Hand over and leave' : 'Leave'}
      isDangerous
      done={`You have left “${name}”.`}
      action={leave}
    >
      <p className="muted">
        The links that you made stay, and keep working. To come back, you need a new invitation.
      </p>
      {mustHandOver && (
        <SelectField
          label="New owner"
          name="successor"
          hint="You are its last owner, so someone has to take over."
          required
        >
          <option value="">Choose a member</option>
          {successors.map((member) => (
            <option key={member.id} value={member.id}>
              {nameOf(member)} ({member.email})
            </option>
          ))}
        </SelectField>
      )}
      <EndingKeys member={self} />
    </DialogButton>
  );
}

function EndingKeys({ member }: { member: Member }): ReactNode {
  const { id } = useWorkspace();
  const keys = useQuery({
    queryKey: ['listMemberKeys', id, member.id],
    queryFn: () => api.listMemberKeys({ id, user_id: member.id }),
  });
  return (
    <Loaded query={keys}>
      {({ api_keys }) =>
        api_keys.length === 0 ? (
          <p className="muted">No API key ends with this.</p>
        ) : (
          <Notice tone="warning">
            <strong>These API keys stop working too:</strong>
            <ul className="plain-list" aria-label="API keys that end">
              {api_keys.map(({ id, name, last_used_at }) => (
                <li key={id}>
                  <bdi>{name}</bdi> · {last_used_at ? `last used ${formatDate(last_used_at)}` : 'never used'}
                </li>
              ))}
            </ul>
          </Notice>
        )
      }
    </Loaded>
  );
}
