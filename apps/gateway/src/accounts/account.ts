import type { AccountCaller, OwnerUpdate, UserView } from '@shorthop/contracts';
import { hashToken, toRfc3339 } from '@shorthop/platform';

export interface Account {
  id: string;
  firstname: string;
  lastname: string;
  email: string;
  emailVerified: boolean;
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
}

/** Sessions and reset tokens carry this, so the one write that changes a password also ends them all. */
export function passwordStampOf({ passwordHash }: Account): string {
  return hashToken(passwordHash);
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
    created_at: toRfc3339(createdAt),
  };
}
