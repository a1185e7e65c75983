import { hashToken, MINUTE_MS } from '@shorthop/platform';
import { useTemporaryStorage } from '../storage/temporary-storage';
import { createKeyChecker } from './key-checker';

const { apiKeys } = useTemporaryStorage()().stores;
let now = Date.UTC(2030, 0, 1);
const checkerOn = (store) => createKeyChecker(store, () => now);
const add = (id, more = {}) =>
  apiKeys.add({ id, accountId: id, name: id, keyHash: hashToken(id), createdAt: now, ...more });

it('writes the last use once a minute, however many calls and gateways there are', async () => {
  await add('busy');
  const recordUse = jest.fn(apiKeys.recordUse);
  const [first, second] = [checkerOn({ ...apiKeys, recordUse }), checkerOn({ ...apiKeys, recordUse })];
  await Promise.all(Array.from({ length: 20 }, () => first('busy')));
  now += MINUTE_MS - 1;
  await second('busy');
  expect(recordUse).toHaveBeenCalledTimes(1);
  now += 1;
  await second('busy');
  expect(await apiKeys.listOf('busy')).toMatchObject([{ lastUsedAt: now }]);
});

it('lets a key in while the store cannot write', async () => {
  await add('stalled');
  const check = checkerOn({ ...apiKeys, recordUse: () => new Promise(() => undefined) });
  expect(await check('stalled')).toMatchObject({ id: 'stalled' });
});

it('refuses a key from the moment that it expires', async () => {
  await add('brief', { expiresAt: now + 1 });
  const check = checkerOn(apiKeys);
  expect(await check('brief')).toMatchObject({ id: 'brief' });
  now += 1;
  await expect(check('brief')).rejects.toMatchObject({
    code: 'unauthorized',
    message: expect.stringContaining('expired'),
  });
});
