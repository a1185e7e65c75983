import type { AdminUser, Params } from '@shorthop/client';
import { Ban, Ellipsis, Gem, KeyRound, Shield, ShieldOff, Undo2, UserCheck, UserX } from 'lucide-react';
import { useState, type ComponentType, type ReactNode } from 'react';
import { api } from '../api/client';
import { refreshSession } from '../api/query-client';
import { useSession } from '../api/session';
import { moderate } from '../moderation/admin-calls';
import { formatDate } from '../ui/format';
import { Menu, MenuItem } from '../ui/menu';
import { toast } from '../ui/toasts';
import {
  DeactivateDialog,
  PromoteDialog,
  ResetTotpDialog,
  SuspendDialog,
  type UserDialogProps,
} from './user-dialogs';

export function UserRow({ user }: { user: AdminUser }): ReactNode {
  const { instance, user: me } = useSession();
  const name = `${user.firstname} ${user.lastname}`.trim();
  const isMe = user.id === me?.id;
  return (
    <li className="user-row">
      <div>
        <p className="line">
          <strong>{user.email}</strong>
          {isMe && <span className="badge">You</span>}
          {user.role === 'admin' && <span className="badge accent">Administrator</span>}
          {instance.plans && user.plan === 'premium' && <span className="badge accent">Premium</span>}
          {!user.active && <span className="badge warning">Deactivated</span>}
          {user.suspended && <span className="badge danger">Suspended</span>}
        </p>
        <p className="muted small">
          {name && <bdi>{name}</bdi>}
          {name && ' · '}
          {[
            `Joined ${formatDate(user.created_at)}`,
            !user.email_verified && 'Address unconfirmed',
            user.single_sign_on && 'Single sign-on',
            user.has_totp && 'Second factor',
          ]
            .filter(Boolean)
            .join(' · ')}
        </p>
      </div>
      {(!isMe || instance.plans) && <UserActions user={user} isMe={isMe} hasPlans={instance.plans} />}
    </li>
  );
}

function UserActions({
  user,
  isMe,
  hasPlans,
}: {
  user: AdminUser;
  isMe: boolean;
  hasPlans: boolean;
}): ReactNode {
  const [open, setOpen] = useState<{ Dialog: ComponentType<UserDialogProps> }>();
  const { id } = user;

  async function change(body: Params<'administerUser'>['body'], done: string): Promise<void> {
    await moderate(api.administerUser({ id, body }));
    if (isMe) await refreshSession();
    toast(done);
  }

  async function liftSuspension(): Promise<void> {
    await moderate(api.unsuspendUser({ id }));
    toast('Suspension lifted.');
  }

  const otherPlan = user.plan === 'free' ? 'premium' : 'free';
  const onOthers = (
    <>
      {user.role === 'admin' ? (
        <MenuItem icon={ShieldOff} action={() => change({ role: 'user' }, 'Role changed.')}>
          Remove as administrator
        </MenuItem>
      ) : (
        <MenuItem icon={Shield} action={() => setOpen({ Dialog: PromoteDialog })}>
          Make administrator
        </MenuItem>
      )}
      {user.has_totp && (
        <MenuItem icon={KeyRound} action={() => setOpen({ Dialog: ResetTotpDialog })}>
          Reset second factor
        </MenuItem>
      )}
      {user.active ? (
        <MenuItem icon={UserX} isDangerous action={() => setOpen({ Dialog: DeactivateDialog })}>
          Deactivate
        </MenuItem>
      ) : (
        <MenuItem icon={UserCheck} action={() => change({ active: true }, 'Account reactivated.')}>
          Reactivate
        </MenuItem>
      )}
      {user.suspended ? (
        <MenuItem icon={Undo2} action={liftSuspension}>
          Lift suspension
        </MenuItem>
      ) : (
        <MenuItem icon={Ban} isDangerous action={() => setOpen({ Dialog: SuspendDialog })}>
          Suspend
        </MenuItem>
      )}
    </>
  );
  return (
    <>
      <Menu
        button={{
          look: 'quiet',
          iconOnly: true,
          'aria-label': `Actions for ${user.email}`,
          children: <Ellipsis />,
        }}
      >
        {hasPlans && (
          <MenuItem icon={Gem} action={() => change({ plan: otherPlan }, 'Plan changed.')}>
            Change to the {otherPlan} plan
          </MenuItem>
        )}
        {!isMe && onOthers}
      </Menu>
      {open && <open.Dialog user={user} onClose={() => setOpen(undefined)} />}
    </>
  );
}
