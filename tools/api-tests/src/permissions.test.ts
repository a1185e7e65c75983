import { buildOpenApi } from '@shorthop/contracts/openapi';
import { sharedShorthop } from '@shorthop/testing';

// Listed here, not read from the contracts: a new route fails here until someone says who may use it.
const audiences = {
  anyone: `createLink lookUpLink checkDestination reportLink unsubscribe signUp signIn refreshSession signOut verifyEmail
    forgotPassword resetPassword getInstance getChallenge getOpenApi unsubscribeInOneClick openUnsubscribePage`,
  anyAccount: `createLinks listLinks getAccountStatistics importLinks exportLinks resendVerification createApiKey listApiKeys
    exportChosenLinks editLinks claimLink listTags renameTag deleteTag`,
  linkOwner: `getLink editLink deleteLink restoreLink getLinkHistory getLinkQr getLinkStatistics extendLink`,
  accountOwner: `getUser editUser deleteUser deleteApiKey`,
  administrator: `listReports dismissReport findLinks blockLink unblockLink suspendUser unsuspendUser listAdminActions`,
};

const IN = 'gets in';
const verdicts = {
  anyone: { stranger: IN, token: IN, other: IN, owner: IN },
  anyAccount: { stranger: 401, token: 403, other: IN, owner: IN },
  linkOwner: { stranger: 401, token: 403, other: 403, owner: IN },
  accountOwner: { stranger: 401, token: 403, other: 403, owner: IN },
  administrator: { stranger: 401, token: 403, other: 403, owner: 403, admin: IN },
};
const exceptions = {
  createLink: { token: 403 },
  // Another account is not even told that the key exists.
  deleteApiKey: { other: 404 },
};

const routes = Object.entries(buildOpenApi('http://localhost').paths)
  .flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { operationId }]) => ({ name: operationId, method, path })),
  )
  .sort((a, b) => Number(a.name === 'deleteUser') - Number(b.name === 'deleteUser'));

const long_url = 'https://example.com/';
let shorthop;
let callers;
let owned;
let anonymousLink;
let bystander;
let signUps = 0;

beforeAll(async () => {
  shorthop = sharedShorthop();
  const shorten = async (client) =>
    (await client.post('/links', { long_url, tags: ['menu', 'print'] }).expect(201)).body;
  const owner = await shorthop.account();
  bystander = await shorthop.account();
  anonymousLink = await shorten(shorthop.anonymous);
  callers = {
    stranger: shorthop.anonymous,
    token: shorthop.as((await shorten(shorthop.anonymous)).manage_token),
    other: await shorthop.account(),
    owner,
    admin: await shorthop.account({ role: 'admin' }),
  };
  await shorten(callers.other);
  owned = { link: await shorten(owner), key: (await owner.post('/api-keys', { name: 'CI' })).body };
});

const bodies = {
  createLink: () => ({ long_url }),
  createLinks: () => ({ links: [{ long_url }] }),
  checkDestination: () => ({ long_url }),
  editLink: () => ({ ttl: 3600 }),
  editLinks: () => ({ links: [{ code: owned.link.code }], add_tags: ['print'] }),
  exportChosenLinks: () => ({ links: [{ code: owned.link.code }] }),
  claimLink: () => ({ token: 'made up' }),
  renameTag: () => ({ name: 'print' }),
  reportLink: () => ({ short_url: owned.link.short_url, reason: 'Spam' }),
  importLinks: () => `long_url\n${long_url}\n`,
  signUp: () => ({
    firstname: 'A',
    lastname: 'B',
    email: `${++signUps}@example.com`,
    password: 'a good password',
  }),
  signIn: () => ({ email: bystander.email, password: bystander.password }),
  refreshSession: async () => ({
    refresh_token: (await shorthop.anonymous.post('/auth/sign-in', bodies.signIn())).body.refresh_token,
  }),
  signOut: () => ({ refresh_token: bystander.refreshToken }),
  forgotPassword: () => ({ email: bystander.email }),
  verifyEmail: () => ({ token: 'made up' }),
  resetPassword: () => ({ token: 'made up', password: 'a good password' }),
  unsubscribe: () => ({ token: 'made up' }),
  editUser: () => ({ firstname: 'Renamed' }),
  deleteUser: () => ({ password: callers.owner.password }),
  createApiKey: () => ({ name: 'CI' }),
};

async function idIn(path) {
  if (path.startsWith('/api-keys')) return owned.key.id;
  if (path.startsWith('/admin/reports'))
    return (await callers.admin.get('/admin/reports')).body.reports[0].id;
  return path.startsWith('/admin/users') ? bystander.id : callers.owner.id;
}

async function verdictOn({ name, method, path }, client, { code } = owned.link) {
  const id = path.includes('{id}') ? await idIn(path) : '';
  const query = name === 'findLinks' ? `?code=${code}` : path.endsWith('one-click') ? '?token=made-up' : '';
  const url = path.replace('{code}', code).replace('{id}', id).replace('{name}', 'menu') + query;
  const sent = await bodies[name]?.();
  const { status, body } = await client[method](url, sent);
  // A made-up mail token that is refused as such has reached its handler.
  const wasHeard = status < 400 || (body.field === 'token' && !body.detail.includes('required'));
  return wasHeard ? IN : status;
}

const audienceOf = (name) =>
  Object.keys(audiences).find((audience) => audiences[audience].split(/\s+/).includes(name));

it('walks the document that the server publishes', async () => {
  const { paths } = (await shorthop.anonymous.get('/openapi.json').expect(200)).body;
  const published = Object.values(paths).flatMap((methods) =>
    Object.values(methods).map(({ operationId }) => operationId),
  );
  expect(published.sort()).toEqual(Object.values(audiences).join(' ').split(/\s+/).sort());
});

it.each(routes)('$method $path lets in the right callers only', async (route) => {
  const wanted = { ...verdicts[audienceOf(route.name)], ...exceptions[route.name] };
  const found = {};
  for (const caller of Object.keys(wanted)) found[caller] = await verdictOn(route, callers[caller]);
  expect(found).toEqual(wanted);
});

it.each(routes.filter(({ name }) => audienceOf(name) === 'linkOwner'))(
  "$method $path on an anonymous link lets in that link's token only",
  async (route) => {
    const found = [];
    for (const client of [
      callers.stranger,
      callers.token,
      callers.other,
      shorthop.as(anonymousLink.manage_token),
    ]) {
      found.push(await verdictOn(route, client, anonymousLink));
    }
    expect(found).toEqual([401, 403, 403, IN]);
  },
);
