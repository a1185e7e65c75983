import { Problem, type MemberView, type WorkspaceRole } from '@shorthop/contracts';
import { canSignIn, type Account } from '../accounts/account';
import type { Accounts } from '../accounts/accounts';
import type { OwnerSync } from '../accounts/owner-sync';
import type { ApiKeyStore } from '../api-keys/api-key-store';
import { roleIn, type Member, type Workspace } from './workspace';
import type { WorkspaceChange, Workspaces } from './workspaces';

/** Every call carries its account's workspaces to other services in a header, which must stay small. */
const MAX_WORKSPACES = 50;
const MAX_MEMBERS = 500;

export interface MemberParts {
  accounts: Accounts;
  workspaces: Workspaces;
  apiKeys: ApiKeyStore;
  ownerSync: OwnerSync;
}

/** Members whose account has been deleted are left out. */
export async function withAccounts(
  accounts: Accounts,
  members: Member[],
): Promise<(Member & { account: Account })[]> {
  const found = await Promise.all(members.map(({ accountId }) => accounts.findById(accountId)));
  return members.flatMap((member, index) => {
    const account = found[index];
    return account ? { ...member, account } : [];
  });
}

export async function memberViewsOf(accounts: Accounts, members: Member[]): Promise<MemberView[]> {
  return (await withAccounts(accounts, members)).map(({ role, account }) => {
    const { id, email, firstname, lastname } = account;
    return { id, email, firstname, lastname, role, active: canSignIn(account) };
  });
}

export const ownersAmong = (members: Member[]): Member[] => members.filter(({ role }) => role === 'owner');

/** The owners who can sign in. A workspace without any is orphaned. */
export async function activeOwnersAmong(accounts: Accounts, members: Member[]): Promise<Account[]> {
  return (await withAccounts(accounts, ownersAmong(members))).map(({ account }) => account).filter(canSignIn);
}

/** The change to these members, unless it takes the workspace's last owner away. */
export async function keepingAnOwner(
  accounts: Accounts,
  workspace: Workspace,
  members: Member[],
): Promise<WorkspaceChange> {
  const losesOwner = ownersAmong(members).length < ownersAmong(workspace.members).length;
  if (!losesOwner || (await activeOwnersAmong(accounts, members)).length > 0) return { members };
  throw new Problem(
    'last_owner',
    `"${workspace.name}" would have no owner who can sign in. First make another member an owner, or delete the workspace.`,
  );
}

/** Throws if the account would be past its limit with `more` further workspaces. */
export async function checkRoom(workspaces: Workspaces, accountId: string, more: number): Promise<void> {
  if ((await workspaces.listOf(accountId)).length + more <= MAX_WORKSPACES) return;
  throw new Problem(
    'forbidden',
    `An account can be in ${MAX_WORKSPACES} workspaces, counting deleted ones that can still be restored.`,
  );
}

/** Goes before an account's first membership is stored, since its calls look for none until then. */
export async function startUsingWorkspaces(
  { accounts, ownerSync }: MemberParts,
  accountId: string,
): Promise<void> {
  if ((await accounts.findById(accountId))?.usesWorkspaces) return;
  await ownerSync.push(await accounts.change(accountId, () => ({ usesWorkspaces: true })));
}

type Admission = { role: WorkspaceRole } & Pick<WorkspaceChange, 'moderation'>;

/** Adds a member, or sets their role. `admit` decides from the workspace's current state, and may throw to refuse. */
export async function join(
  parts: MemberParts,
  workspace: Workspace,
  accountId: string,
  admit: (current: Workspace) => Admission | Promise<Admission>,
): Promise<Workspace> {
  const { workspaces, apiKeys, ownerSync } = parts;
  if (roleIn(workspace, accountId) === undefined) {
    await checkRoom(workspaces, accountId, 1);
    await startUsingWorkspaces(parts, accountId);
    // A key that outlasted an earlier membership, through a crash or a race, must not work again.
    await apiKeys.removeAllIn(workspace.id, accountId);
  }
  const joined = await workspaces.change(workspace.id, async (current) => {
    const { role, ...change } = await admit(current);
    const member = { accountId, role };
    const index = current.members.findIndex((each) => each.accountId === accountId);
    if (index >= 0) return { ...change, members: current.members.with(index, member) };
    if (current.members.length >= MAX_MEMBERS)
      throw new Problem('forbidden', `A workspace can have ${MAX_MEMBERS} members.`);
    return { ...change, members: [...current.members, member], isSoleMemberSuspended: false };
  });
  await ownerSync.pushWorkspace(joined);
  return joined;
}
