import { eventually, sharedShorthop } from '@shorthop/testing';
import { addMember, fatesOf, invite, makeWorkspace, shortenIn } from './team';

const long_url = 'https://example.com/';
const shorthop = sharedShorthop();
let owner, editor, viewer, stranger, admin, team;

beforeAll(async () => {
  [owner, editor, viewer, stranger] = await Promise.all([1, 2, 3, 4].map(() => shorthop.account()));
  admin = await shorthop.account({ role: 'admin' });
}, 120_000);

beforeEach(async () => {
  team = await makeWorkspace(owner);
  await addMember(owner, team, editor, 'editor');
  await addMember(owner, team, viewer, 'viewer');
});

const read = async (client, path) => (await client.get(path).expect(200)).body;
const codesIn = async (client, query) =>
  (await read(client, `/links?${query}`)).links.map(({ code }) => code);
const keyOf = async (client, fields) =>
  shorthop.as((await client.post('/api-keys', { name: 'CI', ...fields }).expect(201)).body.key);

describe('a workspace', () => {
  it('is listed after the personal one, with the role of whoever asks', async () => {
    const { workspaces } = await read(viewer, '/workspaces');
    expect(workspaces[0]).toMatchObject({ id: viewer.id, role: 'owner', personal: true });
    expect(workspaces.find(({ id }) => id === team)).toMatchObject({
      name: 'Team',
      role: 'viewer',
      members: 3,
    });
    expect((await read(viewer, `/workspaces/${team}/members`)).members).toMatchObject([
      { id: owner.id, email: owner.email, role: 'owner' },
      { id: editor.id, role: 'editor' },
      { id: viewer.id, role: 'viewer' },
    ]);
  });

  it('owns its links, tags and imports, apart from the personal ones', async () => {
    const code = await shortenIn(editor, team, { tags: ['shared'] });
    await editor.post(`/links/bulk?workspace=${team}`, { links: [{ long_url }] }).expect(200);
    await editor.post(`/imports?workspace=${team}`, `long_url\n${long_url}imported\n`).expect(200);
    const { links } = await read(viewer, `/links?workspace=${team}`);
    expect(links).toMatchObject(
      Array(3).fill({ owner_id: team, created_by: editor.id, updated_by: editor.id }),
    );
    expect(await codesIn(editor, '')).not.toContain(code);

    await owner.patch(`/tags/shared?workspace=${team}`, { name: 'ours' }).expect(200);
    expect((await read(viewer, `/tags?workspace=${team}`)).tags).toEqual([{ name: 'ours', links: 1 }]);
    await editor.post(`/links?workspace=${team}`, { long_url }).expect(200);
    await stranger.get(`/links?workspace=${team}`).expect(403);
    await shorthop.anonymous.post(`/links?workspace=${team}`, { long_url }).expect(401);
  });

  it('does not take an idempotency key from another workspace for a retry', async () => {
    const create = (workspace) =>
      editor.post(`/links?workspace=${workspace}`, { long_url, title: 'Once' }).set('Idempotency-Key', team);
    const { body } = await create(team).expect(201);
    expect((await create(team).expect(201)).body).toEqual(body);
    await create(editor.id).expect(409);
  });

  it('gives a viewer no export, and says which role a change needs', async () => {
    const code = await shortenIn(editor, team, { password: 'open sesame' });
    expect((await editor.get(`/exports?workspace=${team}`).expect(200)).text).toContain(code);
    await viewer.get(`/exports?workspace=${team}`).expect(403);
    await viewer.post('/exports', { links: [{ code }] }).expect(403);
    const { results } = (await viewer.post('/links/bulk-edit', { links: [{ code }], action: 'delete' })).body;
    expect(results[0].error.detail).toBe("This is for the workspace's owners and editors.");
  });

  it('has a default lifetime, which can be never', async () => {
    const secondsLeft = async (workspace, code) => {
      const { expires_at } = await read(owner, `/links/${code ?? (await shortenIn(owner, workspace))}`);
      return expires_at && Math.round((Date.parse(expires_at) - Date.now()) / 600_000) * 600;
    };
    const inherited = await secondsLeft(team);
    await owner.patch(`/workspaces/${team}`, { default_ttl: 3600 }).expect(200);
    const short = await shortenIn(editor, team);
    expect(await secondsLeft(team, short)).toBe(3600);

    const { body } = await owner.patch(`/workspaces/${team}`, { default_ttl: null }).expect(200);
    expect(body).toMatchObject({ name: 'Team', default_ttl: null, default_ttl_inherited: false });
    await editor.post(`/links/${short}/extend`, {}).expect(200);
    expect([await secondsLeft(team), await secondsLeft(team, short)]).toEqual([null, null]);
    expect(await secondsLeft(owner.id)).toBe(inherited);

    await owner.patch(`/workspaces/${owner.id}`, { default_ttl: 7200 }).expect(200);
    await owner.patch(`/workspaces/${team}`, { default_ttl: 'instance' }).expect(200);
    expect([await secondsLeft(owner.id), await secondsLeft(team)]).toEqual([7200, inherited]);
  });

  it('cannot be the personal one, if it is to be shared, renamed or deleted', async () => {
    const path = `/workspaces/${owner.id}`;
    await owner.post(`${path}/invitations`, { email: stranger.email, role: 'viewer' }).expect(403);
    await owner.patch(path, { name: 'Mine' }).expect(403);
    await owner.delete(path, { name: 'Personal' }).expect(403);
    await owner.delete(`${path}/members/me`).expect(403);
  });

  it('is deleted by its name, and comes back with all but the links that were deleted before', async () => {
    const [live, deleted] = [await shortenIn(editor, team), await shortenIn(editor, team)];
    const key = await keyOf(editor, { workspace: team });
    await editor.delete(`/links/${deleted}`).expect(204);
    expect((await owner.delete(`/workspaces/${team}`, { name: 'Other' }).expect(400)).body.field).toBe(
      'name',
    );
    for (let times = 0; times < 2; times++)
      await owner.delete(`/workspaces/${team}`, { name: 'Team' }).expect(204);

    expect(await fatesOf(shorthop, live)).toEqual(['link_deleted']);
    await key.get('/links').expect(401);
    await owner.post(`/links/${live}/restore`).expect(403);
    expect((await read(owner, '/workspaces')).workspaces.map(({ id }) => id)).not.toContain(team);
    expect((await read(owner, '/workspaces?deleted=true')).workspaces).toMatchObject([
      { id: team, erase_at: expect.any(String) },
    ]);

    await editor.post(`/workspaces/${team}/restore`).expect(403);
    await owner.post(`/workspaces/${team}/restore`).expect(200);
    expect(await fatesOf(shorthop, live, deleted)).toEqual(['redirect', 'link_deleted']);
    expect(await codesIn(key, '')).toEqual([live]);
  });
});

describe('a key', () => {
  it("works in its own workspace by default and in no other, with its maker's current role", async () => {
    const [key, personal] = [await keyOf(editor, { workspace: team }), await shortenIn(editor, editor.id)];
    expect((await key.post('/links', { long_url }).expect(201)).body.owner_id).toBe(team);
    expect((await read(key, '/workspaces')).workspaces).toMatchObject([{ id: team }]);
    await key.get(`/links/${personal}`).expect(403);
    await key.get(`/links?workspace=${editor.id}`).expect(403);
    expect((await key.post('/exports', { links: [{ code: personal }] })).text).not.toContain(personal);

    await owner.patch(`/workspaces/${team}/members/${editor.id}`, { role: 'viewer' }).expect(200);
    await key.post('/links', { long_url }).expect(403);
  });

  it("has none of an administrator's powers once it is limited", async () => {
    const [key, code] = [await keyOf(admin, { scopes: ['links:read'] }), await shortenIn(editor, team)];
    await admin.get(`/links/${code}`).expect(200);
    for (const path of [`/links/${code}`, `/users/${owner.id}`, '/admin/reports'])
      await key.get(path).expect(403);
  });
});

describe('an invitation', () => {
  const accept = (client, token) => client.post('/invitations/accept', { token });

  it('works once, and only for its address', async () => {
    const token = await invite(owner, team, stranger.email.toUpperCase(), 'viewer');
    const { body } = await shorthop.anonymous.post('/invitations/preview', { token }).expect(200);
    expect(body).toMatchObject({ email: stranger.email, workspace_name: 'Team', invited_by: owner.email });
    await accept(admin, token).expect(403);
    const statuses = (await Promise.all([1, 2, 3].map(() => accept(stranger, token)))).map(
      ({ status }) => status,
    );
    expect(statuses.sort()).toEqual([200, 400, 400]);

    await owner.delete(`/workspaces/${team}/members/${stranger.id}`).expect(204);
    await accept(stranger, token).expect(400);
  });

  it('ends when it is replaced or revoked', async () => {
    const [first, second] = [
      await invite(owner, team, stranger.email),
      await invite(owner, team, stranger.email),
    ];
    const { invitations } = await read(owner, `/workspaces/${team}/invitations`);
    expect(invitations).toHaveLength(1);
    await stranger.delete(`/workspaces/${stranger.id}/invitations/${invitations[0].id}`).expect(404);
    await owner.delete(`/workspaces/${team}/invitations/${invitations[0].id}`).expect(204);
    for (const token of [first, second]) await accept(stranger, token).expect(400);
    await owner.post(`/workspaces/${team}/invitations`, { email: viewer.email, role: 'owner' }).expect(409);
  });

  it('ends when its maker stops being an owner', async () => {
    const setRole = (role) => owner.patch(`/workspaces/${team}/members/${editor.id}`, { role }).expect(200);
    await setRole('owner');
    const token = await invite(editor, team, stranger.email, 'owner');
    await setRole('editor');
    await setRole('owner');
    await accept(stranger, token).expect(400);
  });

  it('is taken on sign-up, and does not confirm the address', async () => {
    const email = `${team}@example.com`;
    const invitation = await invite(owner, team, email);
    const person = { firstname: 'New', lastname: 'Member', password: 'a good password', invitation };
    await shorthop.anonymous.post('/auth/sign-up', { ...person, email: `other-${email}` }).expect(403);
    const { body } = await shorthop.anonymous.post('/auth/sign-up', { ...person, email }).expect(201);
    expect(body.email_verified).toBe(false);
    await shorthop.anonymous.post('/auth/verify-email', { token: invitation }).expect(400);
    expect((await read(owner, `/workspaces/${team}/members`)).members.at(-1)).toMatchObject({
      email,
      role: 'editor',
    });
  });
});

describe('a transfer', () => {
  const transfer = (client, code, workspace) => client.post(`/links/${code}/transfer`, { workspace });
  const clicksIn = async (client, workspace) => (await read(client, `/stats?workspace=${workspace}`)).clicks;

  it('takes the maker, history, tags and statistics along', async () => {
    const source = await makeWorkspace(editor);
    const code = await shortenIn(editor, source, { tags: ['moved'] });
    await shorthop.visit(`/${code}`).expect(302);
    await eventually(async () => expect(await clicksIn(editor, source)).toBe(1));

    for (let times = 0; times < 2; times++) {
      const { body } = await transfer(editor, code, team).expect(200);
      expect(body).toMatchObject({ owner_id: team, created_by: editor.id, version: 2, clicks: 1 });
    }
    expect([await clicksIn(editor, source), await clicksIn(viewer, team)]).toEqual([0, 1]);
    expect(await codesIn(viewer, `workspace=${team}&q=poster&tag=moved`)).toEqual([code]);
    expect(await codesIn(editor, `workspace=${source}&q=poster`)).toEqual([]);
    expect((await read(editor, `/tags?workspace=${source}`)).tags).toEqual([]);
    expect((await read(viewer, `/links/${code}/history`)).changes).toMatchObject([
      { action: 'transfer', by_name: editor.email },
      { action: 'create', by_name: editor.email },
    ]);
  });

  it('needs an owner of the source who can edit in the target', async () => {
    const [shared, viewers] = [await shortenIn(editor, team), await shortenIn(viewer, viewer.id)];
    await transfer(editor, shared, editor.id).expect(403);
    await transfer(viewer, viewers, team).expect(403);
    await transfer(owner, shared, stranger.id).expect(403);
    await transfer(await keyOf(owner, { workspace: team }), shared, owner.id).expect(403);
    await transfer(owner, shared, owner.id).expect(200);
    await editor.get(`/links/${shared}`).expect(403);
  });

  it('moves many links, each with its block, and hides who blocked it', async () => {
    const codes = [
      await shortenIn(editor, editor.id),
      await shortenIn(editor, editor.id),
      await shortenIn(stranger, stranger.id),
    ];
    await makeWorkspace(admin);
    await admin.post(`/admin/links/${codes[1]}/block`).expect(204);
    const links = codes.map((code) => ({ code }));
    await editor.post('/links/bulk-edit', { links, action: 'transfer' }).expect(400);
    const { body } = await editor
      .post('/links/bulk-edit', { links, action: 'transfer', workspace: team })
      .expect(200);
    expect(body.results).toMatchObject([
      { link: { owner_id: team, status: 'active' } },
      { link: { owner_id: team, status: 'blocked' } },
      { error: { code: 'link_not_found' } },
    ]);
    expect((await read(viewer, `/links/${codes[1]}/history`)).changes[1].by_name).toBe('an administrator');
  });

  it('happens in a claim too, which brings the earlier clicks', async () => {
    const { code, manage_token } = (await shorthop.anonymous.post('/links', { long_url }).expect(201)).body;
    await shorthop.visit(`/${code}`).expect(302);
    const { body } = await editor
      .post(`/links/${code}/claim?workspace=${team}`, { token: manage_token })
      .expect(200);
    expect(body).toMatchObject({ owner_id: team, created_by: null });
    await eventually(async () => expect(await clicksIn(viewer, team)).toBe(1));
  });
});
