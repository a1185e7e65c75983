import { sharedShorthop } from '@shorthop/testing';

let shorthop;
let owner;
let key;
const run = (args, stdin?) => shorthop.command(args, { stdin, settings: { API_KEY: key } });
const destinationsIn = async (workspace) =>
  (await owner.get(`/links?workspace=${workspace}`).expect(200)).body.links
    .map(({ long_url }) => long_url)
    .sort();

beforeAll(async () => {
  shorthop = sharedShorthop();
  owner = await shorthop.account();
  ({ key } = (await owner.post('/api-keys', { name: 'Terminal' }).expect(201)).body);
});

it('shortens, imports, moves and exports in a workspace that is named', async () => {
  const id = (await run(['workspaces', 'create', 'Press Office'])).stdout.trim();
  const { code } = (await owner.post('/links', { long_url: 'https://example.com/moved' })).body;
  await owner.post('/links', { long_url: 'https://example.com/private' }).expect(201);

  const [listed, moved] = await Promise.all([
    run(['workspaces']),
    run(['move', 'no-such-code', code, '--to', id]),
    run(['shorten', '-w', 'press office', 'https://example.com/made']),
    run(['import', '--workspace', id, '-'], 'https://example.com/imported\n'),
  ]);
  expect(listed.stdout).toContain(`${id}\towner\tPress Office\n`);
  expect(moved).toMatchObject({
    code: 1,
    stdout: `${shorthop.url}/${code}\n`,
    stderr: expect.stringContaining('no-such-code'),
  });
  expect(await destinationsIn(id)).toEqual(
    ['imported', 'made', 'moved'].map((path) => `https://example.com/${path}`),
  );
  expect(await destinationsIn(owner.id)).toEqual(['https://example.com/private']);

  const { stdout } = await run(['export', '-w', 'Press Office']);
  expect(stdout).toContain('/imported');
  expect(stdout).not.toContain('/private');
});

it('does not guess at an empty or ambiguous workspace', async () => {
  for (const name of ['Twin', 'twin']) await owner.post('/workspaces', { name }).expect(201);
  const [empty, ambiguous] = await Promise.all(
    ['', 'Twin'].map((name) => run(['shorten', '-w', name, 'https://example.com/lost'])),
  );
  expect(empty).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('no workspace ""') });
  expect(ambiguous).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('several workspaces'),
  });
});

it('invites, promotes and removes a member', async () => {
  const { id } = (await owner.post('/workspaces', { name: 'Sales' }).expect(201)).body;
  const colleague = await shorthop.account();
  const { stdout: url } = await run(['workspaces', 'invite', 'Sales', colleague.email, '--role', 'viewer']);
  const joined = await colleague
    .post('/invitations/accept', { token: url.trim().split('#token=')[1] })
    .expect(200);
  expect(joined.body.role).toBe('viewer');
  await colleague.post('/api-keys', { name: 'CRM', workspace: id }).expect(201);

  await run(['workspaces', 'set-role', 'Sales', colleague.email, 'editor']);
  expect((await run(['workspaces', 'members', 'Sales'])).stdout).toContain(`${colleague.email}\teditor\t`);
  expect((await run(['workspaces', 'remove', 'Sales', colleague.email])).stdout).toContain('API key "CRM"');
  await colleague.get(`/links?workspace=${id}`).expect(403);
});
