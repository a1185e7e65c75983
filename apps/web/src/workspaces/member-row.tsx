import type { Member } from '@shorthop/client';
import { ChevronDown } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api } from '../api/client';
import { FormDialog } from '../ui/dialog';
import { Menu, MenuChoices } from '../ui/menu';
import { toast, toastError } from '../ui/toasts';
import { useWorkspace } from './current-workspace';
import { LeaveButton, RemoveButton } from './leaving';
import { canManage } from './rights';
import { isLastOwner, nameOf, ROLES, type Role } from './roles';
import { changeWorkspace } from './workspace-calls';

interface MemberRowProps {
  member: Member;
  members: Member[];
  /** Who is looking. */
  accountId: string;
}

export function MemberRow({ member, members, accountId }: MemberRowProps): ReactNode {
  const manages = canManage(useWorkspace());
  const isSelf = member.id === accountId;
  const name = nameOf(member);
  return (
    <li className="heading">
      <div className="person">
        <span className="avatar" aria-hidden>
          {Array.from(name)[0]}
        </span>
        <div>
          <p className="line">
            <strong>
              <bdi>{name}</bdi>
            </strong>
            {isSelf && <span className="badge">You</span>}
            {!member.active && <span className="badge warning">Cannot sign in</span>}
          </p>
          <p className="muted small">{member.email}</p>
        </div>
      </div>
      <div className="actions">
        {manages && !isLastOwner(member.id, members) ? (
          <RoleMenu member={member} isSelf={isSelf} />
        ) : (
          <span className="badge">{ROLES[member.role].label}</span>
        )}
        {isSelf ? (
          <LeaveButton self={member} members={members} />
        ) : (
          manages && <RemoveButton member={member} />
        )}
      </div>
    </li>
  );
}

function RoleMenu({ member, isSelf }: { member: Member; isSelf: boolean }): ReactNode {
  const { id } = useWorkspace();
  /** An owner who steps down cannot take it back, and so is asked first. */
  const [ownNewRole, setOwnNewRole] = useState<Role>();
  const { label } = ROLES[member.role];

  async function assign(role: Role): Promise<void> {
    await changeWorkspace(api.editMember({ id, user_id: member.id, body: { role } }));
    toast(`${isSelf ? 'Your role' : `The role of ${nameOf(member)}`} is now ${ROLES[role].label}.`);
  }

  function choose(role: Role): void {
    if (role === member.role) return;
    if (isSelf) setOwnNewRole(role);
    else assign(role).catch(toastError);
  }

  return (
    <>
      <Menu
        button={{
          'aria-label': `Role of ${member.email}: ${label}`,
          children: (
            <>
              {label} <ChevronDown />
            </>
          ),
        }}
      >
        <MenuChoices
          choices={Object.entries(ROLES).map(([role, words]) => [role, words.label])}
          value={member.role}
          onValue={(role) => choose(role as Role)}
        />
      </Menu>
      {ownNewRole && (
        <FormDialog
          title="Stop being an owner?"
          confirm="Change my role"
          action={() => assign(ownNewRole)}
          onClose={() => setOwnNewRole(undefined)}
        >
          <p className="muted">
            Your role will be {ROLES[ownNewRole].label}. Only another owner can change it back.
          </p>
        </FormDialog>
      )}
    </>
  );
}
