import { Problem, type AccountCaller, type OwnerUpdate, type UserView } from '@shorthop/contracts';
import { hashToken, toRfc3339 } from '@shorthop/platform';

export interface Totp {
  /** Base32. Not encrypted with `SECRET`, which a backup does not hold and an operator may change. */
  secret: string;
  /** The 30-second step of the last accepted code. No code of that step or an earlier one is accepted. */
  lastStep: number;
  recoveryHashes: string[];
  /** Wrong codes since the last right one. */
  failures: number;
  lastFailureAt: number;
}

export interface Account {
  id: string;
  firstname: string;
  lastname: string;
  email: string;
  emailVerified: boolean;
  /** Empty for an account that only has single sign-on. */
  passwordHash: string;
  plan: AccountCaller['plan'];
  role: AccountCaller['role'];
  standing: OwnerUpdate['standing'];
  moderation: OwnerUpdate['moderation'];
  createdAt: number;
  /** Rises with each change. */
  revision: number;
  /** True until shortening has applied the account's standing and confirmed address to its links. */
  linksBehind: boolean;
  /** Set before it first joins a workspace other than its own. Calls by other accounts skip that lookup. */
  usesWorkspaces?: boolean;
  /** The default lifetime in its personal workspace: seconds, or null for never. */
  defaultTtl?: number | null | 'instance';
  /** For a deleted account: the workspace that gets its personal links. */
  moveLinksTo?: string;
  /** Unlike a suspension, this leaves the account's links working. */
  isDeactivated?: boolean;
  /** Raising it ends every session. */
  sessionEpoch?: number;
  /** An OpenID Connect issuer, a space, and the subject there. Unique among accounts. */
  identity?: string | null;
  totp?: Totp | null;
  /** A secret that was handed out, and that no code has confirmed yet. */
  pendingTotpSecret?: string | null;
}

/** Sessions and reset tokens carry this, so the one write that changes a password also ends them all. */
export function passwordStampOf({ passwordHash, sessionEpoch }: Account): string {
  return hashToken(sessionEpoch ? `${passwordHash} ${sessionEpoch}` : passwordHash);
}

/** Part of a change to an account, so that its sessions end in the same write. */
export function endSessions({ sessionEpoch = 0 }: Account): Pick<Account, 'sessionEpoch'> {
  return { sessionEpoch: sessionEpoch + 1 };
}

export function canSignIn({ standing, isDeactivated }: Account): boolean {
  return standing === 'active' && !isDeactivated;
}

export function refuseUnlessCanSignIn(account: Account): void {
  if (canSignIn(account)) return;
  const state = account.standing === 'suspended' ? 'suspended' : 'deactivated';
  throw new Problem('forbidden', `This account is ${state}. Contact the operator.`);
}

export function confirmedEmailOf({ email, emailVerified }: Account): string | null {
  return emailVerified ? email : null;
}

export function userViewOf(account: Account): UserView {
  const { id, firstname, lastname, email, emailVerified, plan, role, createdAt } = account;
  return {
    id,
    firstname,
    lastname,
    email,
    email_verified: emailVerified,
    plan,
    role,
    has_password: account.passwordHash !== '',
    has_totp: Boolean(account.totp),
    created_at: toRfc3339(createdAt),
  };
}
