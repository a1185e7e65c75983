import { DAY_MS, UnavailableError } from '@shorthop/platform';
import { createAccounts } from '../accounts/accounts';
import { createOwnerSync } from '../accounts/owner-sync';
import { newWorkspace } from './workspace';
import { createWorkspaces } from './workspaces';

export function describeWorkspaceSync(open) {
  let stores, now, accounts, workspaces, sync, updateOwner, ada, bob;

  beforeEach(async () => {
    ({ stores } = await open());
    now = 1000;
    const clock = () => now;
    accounts = createAccounts(stores.accounts, clock);
    workspaces = createWorkspaces(stores.workspaces, clock);
    updateOwner = jest.fn().mockResolvedValue({ done: true });
    sync = createOwnerSync(stores, { updateOwner }, clock);
    [ada, bob] = await Promise.all(
      ['ada@example.com', 'bob@example.com'].map(async (email) => {
        const { id } = await accounts.create({
          firstname: '',
          lastname: '',
          email,
          password: null,
          emailVerified: true,
        });
        return (await accounts.change(id, () => ({ usesWorkspaces: true }))).id;
      }),
    );
    const members = [ada, bob].map((accountId) => ({ accountId, role: 'owner' }));
    await stores.workspaces.add({ ...newWorkspace('team', 'Team', ada, now), members });
  });

  /** What shortening last heard of the workspace, after a round of the background jobs. */
  async function lastUpdate() {
    await sync.eraseDeletedWorkspaces();
    await sync.pushAll(new AbortController().signal);
    return updateOwner.mock.calls.findLast(([{ id }]) => id === 'team')[0];
  }

  it('has reminders go to the confirmed addresses of the owners who can sign in', async () => {
    expect((await lastUpdate()).ownerEmails).toEqual(['ada@example.com', 'bob@example.com']);
    await accounts.change(bob, () => ({ isDeactivated: true }));
    expect(await lastUpdate()).toMatchObject({ standing: 'active', ownerEmails: ['ada@example.com'] });
    await accounts.change(ada, () => ({ email: 'new@example.com', emailVerified: false }));
    expect((await lastUpdate()).ownerEmails).toEqual([]);
  });

  it('erases a deleted workspace after 30 days, and forgets it only once its links are gone', async () => {
    await stores.apiKeys.add({
      id: 'k',
      accountId: ada,
      name: 'CI',
      keyHash: 'h',
      createdAt: 1,
      workspaceId: 'team',
    });
    await workspaces.change('team', () => ({ deletedAt: now }));
    now += 30 * DAY_MS - 1;
    expect((await lastUpdate()).standing).toBe('closed');

    now += 1;
    updateOwner.mockRejectedValueOnce(new UnavailableError('shortening'));
    expect((await lastUpdate()).standing).toBe('deleted');
    await expect(workspaces.change('team', () => ({ deletedAt: null }))).rejects.toMatchObject({
      code: 'not_found',
    });
    expect(await stores.workspaces.listOf(ada)).toHaveLength(1);
    await lastUpdate();
    expect([await stores.workspaces.listOf(ada), await stores.apiKeys.listOf(ada)]).toEqual([[], []]);
  });
}
