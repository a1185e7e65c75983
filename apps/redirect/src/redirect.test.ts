import { createClickRecorder } from '@shorthop/clicks';
import { hashPassword, UnavailableError } from '@shorthop/platform';
import { createRedirect } from './redirect';

const NOW = 1e12;
const plain = {
  isAlias: false,
  ownerId: 'ada',
  longUrl: 'https://example.com/',
  expiresAt: null,
  gone: null,
  options: null,
};
const noOptions = { rules: [], split: [], startsAt: null, maxClicks: null };
const anyVisit = {
  purpose: 'follow',
  domain: '',
  query: '',
  userAgent: '',
  referrer: '',
  acceptLanguage: '',
  country: '',
  visitor: '',
  automatic: false,
};

function readFrom(links, missing) {
  return async (ids) =>
    ids.map((id) => (id in links ? links[id] && { ...plain, code: id.slice(1), ...links[id] } : missing));
}

function setUp(routes) {
  const time = { now: NOW };
  const clicks = [];
  const redirect = createRedirect({
    routes,
    clicks: { record: (click) => clicks.push(click) },
    clock: () => time.now,
  });
  const resolve = (...visits) =>
    redirect.resolve({
      visits: visits.map((visit) => ({
        ...anyVisit,
        ...(typeof visit === 'string' ? { code: visit } : visit),
      })),
      deadlineAt: time.now + 1000,
    });
  const kinds = async (...visits) => (await resolve(...visits)).map(({ kind }) => kind);
  return { time, clicks, redirect, resolve, kinds };
}

const withLinks = (links) => setUp({ routes: readFrom(links, null) });

test('tries the exact code, then an alias in any case, and counts under the link', async () => {
  const { kinds, clicks } = withLinks({ '/aB': {}, '/ab': {}, '/sale': { isAlias: true, code: 'Sale' } });
  expect(await kinds('aB', 'ab', 'AB', 'SALE', 'Ｓale')).toEqual([
    'found',
    'found',
    'unknown',
    'found',
    'found',
  ]);
  expect(clicks.map(({ linkId }) => linkId)).toEqual(['/aB', '/ab', '/sale', '/sale']);
});

test("a visitor's hash is the same for every spelling of a link, and unrelated to theirs on another", async () => {
  const { kinds, clicks } = withLinks({ '/docs': { isAlias: true }, '/docs/api': {} });
  const differences = [];
  for (const visitor of ['ada', 'bob', 'eve']) {
    await kinds(...['docs', 'Docs.', 'docs/api'].map((code) => ({ code, visitor })));
    const [docs, respelled, api] = clicks.splice(0).map((click) => click.visitor);
    expect(respelled).toBe(docs);
    differences.push(api - docs);
  }
  expect(new Set(differences).size).toBe(3);
  await kinds('docs');
  expect(clicks[0].visitor).toBe(0);
});

test('judges expiry at each visit, and counts only what it sends on', async () => {
  const { kinds, time, clicks } = withLinks({
    '/a': { expiresAt: NOW + 1 },
    '/b': { gone: 'blocked' },
    '/d': { gone: 'deleted', longUrl: null },
    '/purged': { longUrl: null },
  });
  expect(await kinds('a', { code: 'a', purpose: 'preview' })).toEqual(['found', 'found']);
  time.now += 1;
  expect(await kinds('a', 'b', 'd', 'purged')).toEqual(['expired', 'blocked', 'deleted', 'expired']);
  expect(clicks).toHaveLength(1);
});

test('counts nothing past the deadline', async () => {
  const { kinds, time, clicks } = setUp({
    routes(ids) {
      time.now += 1001;
      return readFrom({ '/a': {} }, null)(ids);
    },
  });
  expect(await kinds('a')).toEqual(['late']);
  expect(clicks).toEqual([]);
});

describe('behind a cache', () => {
  const cache = { routes: readFrom({ '/hit': {}, '/Sale': null }, undefined), keepUnknown: jest.fn() };

  test('a frozen store holds up no hit, and leaves a miss pending', async () => {
    const { kinds, clicks } = setUp({ cache, routes: () => new Promise(() => undefined) });
    expect(await kinds('miss', 'hit')).toEqual(['pending', 'found']);
    expect(await kinds('miss')).toEqual(['pending']);
    expect(clicks).toHaveLength(1);
  });

  test('a store that is down makes a miss unavailable, never unknown', async () => {
    const { kinds } = setUp({ cache, routes: () => Promise.reject(new UnavailableError('store')) });
    expect(await kinds('miss', 'Sale')).toEqual(['unavailable', 'unavailable']);
  });

  test('without the store, punctuation is dropped only if no link is known to have it in its code', async () => {
    const { kinds } = setUp({
      cache: { routes: readFrom({ '/wow': {}, '/wow.': null }, undefined) },
      routes: () => Promise.reject(new UnavailableError('store')),
    });
    expect(await kinds('wow!', 'wow/', 'wow+')).toEqual(['unavailable', 'unavailable', 'unavailable']);
    expect(await kinds('wow', 'wow.')).toEqual(['found', 'found']);
  });

  test('the spelling of an alias stays cached as long as the alias', async () => {
    const { kinds } = setUp({ cache, routes: readFrom({ '/sale': { isAlias: true } }, null) });
    expect(await kinds('Sale', 'sale', 'Nothing')).toEqual(['found', 'found', 'unknown']);
    expect(cache.keepUnknown).toHaveBeenLastCalledWith(['/Sale']);
  });
});

test('a password holds up nobody, opens the link once, and never opens a preview', async () => {
  const options = { ...noOptions, passwordHash: await hashPassword('sesame') };
  const { kinds, clicks } = withLinks({ '/open': {}, '/secret': { options } });
  async function settled(visit) {
    const [kind] = await kinds({ code: 'secret', ...visit });
    return kind === 'pending' ? settled(visit) : kind;
  }

  expect(await kinds({ code: 'secret', password: 'sesame' }, 'open')).toEqual(['pending', 'found']);
  expect(await settled({})).toBe('locked');
  expect(await settled({ password: 'wrong' })).toBe('locked');
  expect(await settled({ password: 'sesame' })).toBe('found');
  expect(await settled({ password: 'sesame', purpose: 'preview' })).toBe('locked');
  expect(clicks.map(({ linkId }) => linkId)).toEqual(['/open', '/secret']);
});

test('a password is answered once it is checked, while the guesses in its batch still wait', async () => {
  const options = { ...noOptions, passwordHash: await hashPassword('sesame') };
  const { kinds } = withLinks({ '/secret': { options } });
  const guesses = ['a', 'b', 'c'].map((password) => ({ code: 'secret', password, guesser: 'greedy' }));
  // With the timers stopped, only a verdict can end the wait.
  jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] });
  const outcomes = await kinds({ code: 'secret', password: 'sesame', guesser: 'other' }, ...guesses);
  jest.useRealTimers();
  expect(outcomes).toEqual(['found', 'pending', 'pending', 'pending']);
});

test.each([
  [true, 1],
  [false, 0],
])('a click waits for word of its answer: taken %s, counted %i', async (isReceived, counted) => {
  const batches = [];
  const clicks = createClickRecorder({ sink: { send: async (sent) => void batches.push(...sent) } });
  const redirect = createRedirect({
    routes: { routes: readFrom({ '/menu': {} }) },
    clicks,
    clock: () => NOW,
  });
  let say;
  const word = new Promise((resolve) => (say = resolve));
  const visit = { ...anyVisit, code: 'menu', city: '', visitor: 1 };
  const outcomes = await redirect.resolve({ visits: [visit], deadlineAt: NOW }, word);
  expect(outcomes[0].kind).toBe('found');
  say(isReceived);
  await clicks.stop();
  expect(batches).toHaveLength(counted);
});
