import { randomUUID } from 'node:crypto';
import { newWorkspace } from '../workspaces/workspace';
import { describeWorkspaceSync } from '../workspaces/workspace-sync.contract';
import { removeExpired } from './stores';

const accountOf = (fields = {}) => ({
  id: randomUUID(),
  firstname: 'Zoë "$set" 🍋',
  lastname: '',
  email: `${randomUUID()}@example.com`,
  emailVerified: false,
  passwordHash: '$2b$11$hash',
  plan: 'free',
  role: 'user',
  standing: 'active',
  moderation: null,
  createdAt: 1_800_000_000_000,
  revision: 1_800_000_000_000,
  linksBehind: false,
  ...fields,
});
const keyOf = (accountId, createdAt = 1) => ({
  id: randomUUID(),
  accountId,
  name: 'CI',
  keyHash: randomUUID(),
  createdAt,
});
const sessionOf = (expiresAt = 5000) => ({
  id: randomUUID(),
  accountId: 'a',
  passwordStamp: 'p',
  refreshHash: 'r0',
  authenticatedAt: 1000,
  expiresAt,
});
const tokenOf = (expiresAt = 5000) => ({ hash: randomUUID(), accountId: 'a', stamp: 's', expiresAt });
const atOnce = (call) => Promise.all(Array.from({ length: 8 }, (_, index) => call(index)));

async function dumpOf(dataset) {
  const records = [];
  for await (const page of dataset.dump(null)) records.push(...page);
  return records;
}

export function describeGatewayStores(open) {
  let stores;
  beforeAll(async () => {
    ({ stores } = await open());
  });

  describe('accounts', () => {
    it('gives back what was stored, by id and by email, until it is removed', async () => {
      const account = accountOf({ moderation: { by: 'admin', at: 7 } });
      expect(await stores.accounts.add(account)).toBe('stored');
      expect(await stores.accounts.findById(account.id)).toEqual(account);
      expect(await stores.accounts.findByEmail(account.email)).toEqual(account);
      await stores.accounts.remove(account.id);
      expect(await stores.accounts.findById(account.id)).toBeNull();
      expect(await stores.accounts.findByEmail(account.email)).toBeNull();
    });

    it('gives an email to one of many who ask at once', async () => {
      const outcomes = await atOnce(() => stores.accounts.add(accountOf({ email: 'race@example.com' })));
      expect(outcomes.sort()).toEqual([...Array(7).fill('email_taken'), 'stored']);
    });

    it('takes one of many changes that build on the same revision', async () => {
      const account = accountOf();
      await stores.accounts.add(account);
      const outcomes = await atOnce((index) =>
        stores.accounts.replace(
          { ...account, lastname: `n${index}`, revision: account.revision + 1 },
          account.revision,
        ),
      );
      expect(outcomes.toSorted()).toEqual([...Array(7).fill('stale'), 'stored']);
      expect((await stores.accounts.findById(account.id)).lastname).toBe(`n${outcomes.indexOf('stored')}`);
      expect(await stores.accounts.replace(accountOf(), account.revision)).toBe('stale');
    });

    it('moves an account to a free email only, and frees the old one', async () => {
      const [mover, other] = [accountOf(), accountOf()];
      await Promise.all([stores.accounts.add(mover), stores.accounts.add(other)]);
      const moveTo = (email) =>
        stores.accounts.replace({ ...mover, email, revision: mover.revision + 1 }, mover.revision);
      expect(await moveTo(other.email)).toBe('email_taken');
      expect(await stores.accounts.findById(mover.id)).toEqual(mover);
      expect(await moveTo('moved@example.com')).toBe('stored');
      expect(await stores.accounts.add(accountOf({ email: mover.email }))).toBe('stored');
    });

    it('gives an identity to one account, and lets any number have none', async () => {
      const identity = 'https://id.example 42';
      const outcomes = await atOnce(() => stores.accounts.add(accountOf({ identity })));
      expect(outcomes.filter((outcome) => outcome === 'stored')).toHaveLength(1);
      expect(await stores.accounts.findByIdentity(identity)).toMatchObject({ identity });
      expect(await stores.accounts.findByIdentity(`${identity}0`)).toBeNull();
      const without = await atOnce(() => stores.accounts.add(accountOf({ identity: null })));
      expect(without).toEqual(Array(8).fill('stored'));
    });

    it('lists accounts in order of email', async () => {
      for (const name of ['~c', '~a', '~b']) await stores.accounts.add(accountOf({ email: `${name}@x` }));
      const emails = async (...page) => (await stores.accounts.list(...page)).map(({ email }) => email);
      expect(await emails('~', 2)).toEqual(['~a@x', '~b@x']);
      expect(await emails('~b@x', 2)).toEqual(['~c@x']);
    });

    it('lists accounts whose links are behind, until they catch up with the newest revision', async () => {
      for (const id of ['c', 'a', 'b'])
        await stores.accounts.add(accountOf({ id, revision: 2, linksBehind: true }));
      const behind = async (...page) => (await stores.accounts.listBehind(...page)).map(({ id }) => id);
      expect(await behind('', 2)).toEqual(['a', 'b']);
      expect(await behind('b', 2)).toEqual(['c']);
      await stores.accounts.markCaughtUp('a', 1);
      await stores.accounts.markCaughtUp('b', 2);
      expect(await behind('', 9)).toEqual(['a', 'c']);
      expect((await stores.accounts.findById('b')).linksBehind).toBe(false);
    });
  });

  it('rotates a session once for each refresh token', async () => {
    const session = sessionOf();
    await stores.sessions.add(session);
    const outcomes = await atOnce(() =>
      stores.sessions.rotate(session.id, 'r0', { refreshHash: 'r1', expiresAt: 9000 }),
    );
    expect(outcomes.filter(Boolean)).toHaveLength(1);
    await stores.sessions.restamp(session.id, 'q');
    expect(await stores.sessions.find(session.id)).toEqual({
      ...session,
      refreshHash: 'r1',
      expiresAt: 9000,
      passwordStamp: 'q',
    });
    await stores.sessions.remove(session.id);
    expect(await stores.sessions.find(session.id)).toBeNull();
  });

  it("keeps each account's API keys apart, newest first", async () => {
    const [older, newer, foreign] = [keyOf('mine', 1), keyOf('mine', 2), keyOf('theirs')];
    for (const key of [older, newer, foreign]) await stores.apiKeys.add(key);
    expect(await stores.apiKeys.listOf('mine')).toEqual([newer, older]);
    expect(await stores.apiKeys.remove('mine', foreign.id)).toBe(false);
    expect(await stores.apiKeys.remove('mine', newer.id)).toBe(true);
    expect(await stores.apiKeys.findByHash(newer.keyHash)).toBeNull();
    await stores.apiKeys.removeAllOf('mine');
    expect(await stores.apiKeys.listOf('mine')).toEqual([]);
    expect(await stores.apiKeys.findByHash(foreign.keyHash)).toEqual(foreign);
  });

  it("records a key's use, and removes the keys of a workspace", async () => {
    const inTeam = (accountId) => ({ ...keyOf(accountId), workspaceId: 'team' });
    const [unlimited, ada, bob] = [keyOf('ada'), inTeam('ada'), inTeam('bob')];
    for (const key of [unlimited, ada, bob]) await stores.apiKeys.add(key);
    await stores.apiKeys.removeAllIn('team', 'ada');
    for (const { id } of [ada, bob]) await stores.apiKeys.recordUse(id, 1_800_000_000_001);
    expect(await stores.apiKeys.listOf('bob')).toEqual([{ ...bob, lastUsedAt: 1_800_000_000_001 }]);
    await stores.apiKeys.removeAllIn('team');
    expect(await stores.apiKeys.listOf('bob')).toEqual([]);
    expect(await stores.apiKeys.listOf('ada')).toEqual([unlimited]);
  });

  it('lets one caller remove a mailed token, and one spend a solution', async () => {
    const token = tokenOf();
    await stores.mailedTokens.add(token);
    expect(await stores.mailedTokens.find(token.hash)).toEqual(token);
    expect((await atOnce(() => stores.mailedTokens.remove(token.hash))).filter(Boolean)).toHaveLength(1);
    expect((await atOnce(() => stores.solutions.spend('nonce', 5000))).filter(Boolean)).toHaveLength(1);
  });

  it('removes what has expired and nothing else', async () => {
    const made = [];
    for (const expiresAt of [100, 101]) {
      const [session, token, nonce] = [sessionOf(expiresAt), tokenOf(expiresAt), randomUUID()];
      await Promise.all([
        stores.sessions.add(session),
        stores.mailedTokens.add(token),
        stores.solutions.spend(nonce, expiresAt),
      ]);
      made.push(async () => [
        (await stores.sessions.find(session.id)) !== null,
        (await stores.mailedTokens.find(token.hash)) !== null,
        !(await stores.solutions.spend(nonce, expiresAt)),
      ]);
    }
    await removeExpired(stores, 100);
    expect(await Promise.all(made.map((isKept) => isKept()))).toEqual([
      [false, false, false],
      [true, true, true],
    ]);
  });

  describe('workspaces', () => describeWorkspaceSync(open));

  it('dumps accounts, API keys and workspaces as it loads them, over several pages', async () => {
    const fresh = await open();
    const byId = (a, b) => (a.id < b.id ? -1 : 1);
    const records = {
      accounts: Array.from({ length: 1001 }, () => accountOf()).sort(byId),
      api_keys: [keyOf('a'), keyOf('b')].sort(byId),
      workspaces: [newWorkspace('w', 'Team', 'a', 1)],
      invitations: [{ id: 'i', tokenHash: 'h', email: 'b@example.com', workspaceId: 'w', expiresAt: 1 }],
    };
    expect(fresh.datasets.map(({ name }) => name)).toEqual(Object.keys(records));
    for (const dataset of fresh.datasets) {
      const wanted = records[dataset.name];
      expect(await dataset.isEmpty()).toBe(true);
      await dataset.load([{ ...wanted[0], createdAt: 0 }]);
      await dataset.load(structuredClone(wanted));
      expect(await dataset.isEmpty()).toBe(false);
      expect(await dumpOf(dataset)).toEqual(wanted);
    }
    expect(await fresh.stores.accounts.findByEmail(records.accounts[5].email)).toEqual(records.accounts[5]);
    expect(await fresh.stores.apiKeys.findByHash(records.api_keys[0].keyHash)).toEqual(records.api_keys[0]);
    expect(await fresh.stores.workspaces.listOf('a')).toEqual(records.workspaces);
  });
}
