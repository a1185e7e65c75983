import { sharedShorthop } from '@shorthop/testing';

const shorthop = sharedShorthop();
let account;
beforeAll(async () => {
  account = await shorthop.account();
});

const create = (fields, as = account) => as.post('/api-keys', { name: 'k', ...fields });
const listed = async (id) =>
  (await account.get('/api-keys').expect(200)).body.api_keys.find((key) => key.id === id);

it('lists a key with its limits and its last use, and keeps it within them', async () => {
  const limits = { workspace: account.id, scopes: ['links:read'], expires_at: '2100-01-01T01:00:00+01:00' };
  const { id, key } = (await create(limits).expect(201)).body;
  const shown = await listed(id);
  expect(shown).toMatchObject({ workspace: account.id, scopes: ['links:read'], last_used_at: null });
  expect(Date.parse(shown.expires_at)).toBe(Date.UTC(2100, 0, 1));

  await shorthop.as(key).get('/links').expect(200);
  await shorthop.as(key).post('/links', { long_url: 'https://example.com/' }).expect(403);
  await create({}, shorthop.as(key)).expect(403);
  expect(Date.parse((await listed(id)).last_used_at)).toBeGreaterThanOrEqual(Date.parse(shown.created_at));
});

it('does not let a key that expires make one that outlasts it', async () => {
  const { key, expires_at } = (await create({ expires_at: '2100-01-01T00:00:00Z' }).expect(201)).body;
  for (const fields of [{}, { expires_at: '2200-01-01T00:00:00Z' }])
    expect((await create(fields, shorthop.as(key)).expect(201)).body.expires_at).toBe(expires_at);
});

it.each([
  [{ expires_at: '2020-01-01T00:00:00Z' }, 400, 'expires_at'],
  [{ scopes: [] }, 400, 'scopes'],
  [{ scopes: ['everything'] }, 400, 'scopes.0'],
  [{ workspace: 'not-mine' }, 403, 'workspace'],
])('refuses %j', async (fields, status, field) => {
  expect((await create(fields).expect(status)).body.field).toBe(field);
});
