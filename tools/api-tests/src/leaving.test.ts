import { eventually, sharedShorthop } from '@shorthop/testing';
import { addMember, fatesOf, makeWorkspace, shortenIn } from './team';

const shorthop = sharedShorthop();
let colleague, admin;
let leaver, team, solo, codes;

beforeAll(async () => {
  [colleague, admin] = await Promise.all([shorthop.account(), shorthop.account({ role: 'admin' })]);
}, 120_000);

// The leaver is the only owner of a team and of a workspace without others, and has a link in each and a personal one.
beforeEach(async () => {
  leaver = await shorthop.account();
  [team, solo] = [await makeWorkspace(leaver, { name: `Team of ${leaver.id}` }), await makeWorkspace(leaver)];
  await addMember(leaver, team, colleague, 'editor');
  codes = await Promise.all([team, solo, leaver.id].map((workspace) => shortenIn(leaver, workspace)));
}, 60_000);

const read = async (client, path) => (await client.get(path).expect(200)).body;
const memberPath = ({ id }) => `/workspaces/${team}/members/${id}`;
const handOver = () => leaver.patch(memberPath(colleague), { role: 'owner' }).expect(200);
const deleteAccount = (client, more = {}) =>
  client.delete('/users/me', { password: client.password, ...more });
const makerName = async () => (await read(colleague, `/links/${codes[0]}/history`)).changes.at(-1).by_name;
const fates = () => fatesOf(shorthop, ...codes);

it("ends a removed member's access and keys at once and for good, and leaves their links", async () => {
  const makeKey = async (fields) =>
    shorthop.as((await leaver.post('/api-keys', fields).expect(201)).body.key);
  const [teamKey, ownKey] = [
    await makeKey({ name: 'Team CI', workspace: team }),
    await makeKey({ name: 'Own' }),
  ];
  await colleague.get(`${memberPath(leaver)}/api-keys`).expect(403);
  await handOver();
  expect((await read(colleague, `${memberPath(leaver)}/api-keys`)).api_keys).toMatchObject([
    { name: 'Team CI' },
  ]);

  await colleague.delete(memberPath(leaver)).expect(204);
  await teamKey.get('/links').expect(401);
  for (const client of [leaver, ownKey]) await client.get(`/links/${codes[0]}`).expect(403);
  await ownKey.get('/links').expect(200);
  expect(await fates()).toEqual(['redirect', 'redirect', 'redirect']);
  expect(await makerName()).toBe(leaver.email);

  await addMember(colleague, team, leaver, 'editor');
  await teamKey.get('/links').expect(401);
});

it('keeps the last owner from leaving, stepping down or deleting their account', async () => {
  for (const call of [
    leaver.delete(memberPath(leaver)),
    leaver.patch(memberPath(leaver), { role: 'editor' }),
    deleteAccount(leaver),
  ])
    expect((await call).body.code).toBe('last_owner');
  await colleague.delete(`/workspaces/${team}/members/me`).expect(204);
  expect(await fates()).toEqual(['redirect', 'redirect', 'redirect']);
});

it.each([
  ['both leave', (one) => one.delete(memberPath(one))],
  ['each removes the other', (one, other) => one.delete(memberPath(other))],
  ['both step down', (one) => one.patch(memberPath(one), { role: 'viewer' })],
])('keeps one of two owners when %s at the same moment', async (_name, call) => {
  await handOver();
  const answers = await Promise.all([call(leaver, colleague), call(colleague, leaver)]);
  expect(answers.filter(({ ok }) => ok)).toHaveLength(1);
  expect((await read(admin, `/admin/workspaces?q=${team}`)).workspaces[0].owners).toHaveLength(1);
});

it('blocks only the links where a suspended person is alone, and lets an administrator name a new owner', async () => {
  const assign = () => admin.post(`/admin/workspaces/${team}/owners`, { email: colleague.email });
  expect((await assign()).body.code).toBe('has_owner');
  await admin.post(`/admin/users/${leaver.id}/suspend`).expect(204);
  expect(await fates()).toEqual(['redirect', 'link_blocked', 'link_blocked']);

  const { workspaces } = await read(admin, `/admin/workspaces?q=OF ${leaver.id}`);
  expect(workspaces).toMatchObject([
    { id: team, orphaned: true, owners: [{ id: leaver.id, active: false }] },
  ]);
  expect((await assign().expect(200)).body.orphaned).toBe(false);
  // An owner who cannot sign in is nobody to hand over to.
  await colleague.delete(memberPath(colleague)).expect(409);

  await admin.delete(`/admin/users/${leaver.id}/suspend`).expect(204);
  expect(await fates()).toEqual(['redirect', 'redirect', 'redirect']);
});

it('blocks nothing when others leave a suspended person alone', async () => {
  await admin.post(`/admin/users/${leaver.id}/suspend`).expect(204);
  await colleague.delete(memberPath(colleague)).expect(204);
  expect(await fatesOf(shorthop, codes[0])).toEqual(['redirect']);
});

it("leaves all of a deactivated person's links working", async () => {
  await admin.patch(`/admin/users/${leaver.id}`, { active: false }).expect(200);
  expect((await read(colleague, `/workspaces/${team}/members`)).members[0]).toMatchObject({ active: false });
  expect(await fates()).toEqual(['redirect', 'redirect', 'redirect']);
});

it("keeps a deleted account's shared links, and forgets its name", async () => {
  await handOver();
  await deleteAccount(leaver).expect(202);
  await eventually(async () => expect(await fates()).toEqual(['redirect', 'link_deleted', 'link_deleted']));
  expect((await read(colleague, `/workspaces/${team}/members`)).members).toMatchObject([
    { id: colleague.id },
  ]);
  expect(await makerName()).toBe('a former member');

  // For 30 days an administrator can still save the workspace that had nobody else.
  await admin.post(`/admin/workspaces/${solo}/owners`, { email: colleague.email }).expect(200);
  await colleague.post(`/workspaces/${solo}/restore`).expect(200);
  expect(await fatesOf(shorthop, codes[1])).toEqual(['redirect']);
});

it("moves a deleted account's personal links to a workspace that outlives it", async () => {
  await shorthop.visit(`/${codes[2]}`).expect(302);
  await handOver();
  await deleteAccount(leaver, { move_links_to: solo }).expect(400);
  await deleteAccount(leaver, { move_links_to: colleague.id }).expect(403);
  await deleteAccount(leaver, { move_links_to: team, password: 'wrong' }).expect(401);
  await read(leaver, `/workspaces/${team}/members`);

  await deleteAccount(leaver, { move_links_to: team }).expect(202);
  await eventually(async () => {
    expect(await read(colleague, `/links/${codes[2]}`)).toMatchObject({
      owner_id: team,
      created_by: leaver.id,
      status: 'active',
    });
    expect((await read(colleague, `/stats?workspace=${team}`)).clicks).toBe(1);
  });
});

it('blocks a suspended workspace as a whole, whose members can then only read', async () => {
  await admin.post(`/admin/workspaces/${team}/suspend`).expect(204);
  expect(await fates()).toEqual(['link_blocked', 'redirect', 'redirect']);
  expect((await read(colleague, `/links?workspace=${team}`)).links).toMatchObject([{ status: 'blocked' }]);
  await leaver.post(`/links?workspace=${team}`, { long_url: 'https://example.com/' }).expect(403);
  await leaver.post(`/links/${codes[0]}/transfer`, { workspace: leaver.id }).expect(403);
  await leaver.delete(`/workspaces/${team}`, { name: `Team of ${leaver.id}` }).expect(403);

  await admin.delete(`/admin/workspaces/${team}/suspend`).expect(204);
  expect(await fates()).toEqual(['redirect', 'redirect', 'redirect']);
  const { actions } = await read(admin, '/admin/actions');
  expect(actions.filter(({ target }) => target === team)).toMatchObject([
    { action: 'unsuspend_workspace', by: admin.id },
    { action: 'suspend_workspace', by: admin.id },
  ]);
});

it("pages through a member's workspaces, and through a search, for an administrator", async () => {
  await leaver.patch(`/workspaces/${solo}`, { name: `Über (${leaver.id})` }).expect(200);
  for (const q of [leaver.email, leaver.id.slice(4)]) {
    const first = await read(admin, `/admin/workspaces?q=${q}&limit=1`);
    const second = await read(admin, `/admin/workspaces?q=${q}&limit=1&cursor=${first.next_cursor}`);
    expect([first, second]).toMatchObject([
      { workspaces: [{ id: team }] },
      { workspaces: [{ id: solo }], next_cursor: null },
    ]);
  }
  const q = encodeURIComponent(`über (${leaver.id}`);
  expect((await read(admin, `/admin/workspaces?q=${q}`)).workspaces).toMatchObject([{ id: solo }]);
});
