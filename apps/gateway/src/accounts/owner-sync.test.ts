import { UnavailableError } from '@shorthop/platform';
import { useTemporaryStorage } from '../storage/temporary-storage';
import { createAccounts } from './accounts';
import { createOwnerSync } from './owner-sync';

const openStorage = useTemporaryStorage();

async function setUp() {
  const { stores } = openStorage();
  const accounts = createAccounts(stores.accounts, () => 1000);
  const add = (email) => accounts.create({ firstname: 'A', lastname: 'B', email, password: 'a password' });
  const { id } = await add('a@example.com');
  const updateOwner = jest.fn().mockResolvedValue({ done: true });
  // A new one each time, as after a restart: only the store remembers what is owed.
  const run = () =>
    createOwnerSync(stores, { updateOwner }, () => 1000).pushAll(new AbortController().signal);
  return {
    stores,
    id,
    add,
    updateOwner,
    run,
    change: (change, which = id) => accounts.change(which, () => change),
  };
}

it('tells shortening when the confirmed email changes, and of nothing that it has no use for', async () => {
  const { change, run, updateOwner } = await setUp();
  for (const step of [
    { firstname: 'C' },
    { email: 'b@example.com' },
    { emailVerified: true },
    { plan: 'premium' },
    { email: 'c@example.com', emailVerified: false },
  ]) {
    await change(step);
    await run();
  }
  const [[confirmed], [moved], ...rest] = updateOwner.mock.calls;
  expect([confirmed.confirmedEmail, moved.confirmedEmail, rest]).toEqual(['b@example.com', null, []]);
  expect(moved.revision).toBeGreaterThan(confirmed.revision);
});

it('removes a deleted account and its keys only once its links are gone', async () => {
  const { stores, id, change, run, updateOwner } = await setUp();
  await stores.apiKeys.add({ id: 'k', accountId: id, name: 'CI', keyHash: 'h', createdAt: 1 });
  await change({ standing: 'deleted' });
  updateOwner
    .mockRejectedValueOnce(new UnavailableError('shortening'))
    .mockResolvedValueOnce({ done: false });
  await run();
  await run();
  expect(await stores.accounts.findById(id)).toMatchObject({ standing: 'deleted' });
  await expect(change({ standing: 'active' })).rejects.toMatchObject({ code: 'not_found' });
  await run();
  expect(await stores.accounts.findById(id)).toBeNull();
  expect(await stores.apiKeys.listOf(id)).toEqual([]);
});

it('does not lose a change made while an earlier one is on its way', async () => {
  const { change, run, updateOwner } = await setUp();
  await change({ standing: 'suspended' });
  updateOwner.mockImplementationOnce(() => change({ standing: 'active' }).then(() => ({ done: true })));
  for (let round = 0; round < 3; round++) await run();
  expect(updateOwner.mock.calls.map(([{ standing }]) => standing)).toEqual(['suspended', 'active']);
});

it('goes on to other accounts when one fails', async () => {
  const { stores, add, change, run, updateOwner } = await setUp();
  await change({ standing: 'suspended' });
  await change({ standing: 'suspended' }, (await add('b@example.com')).id);
  updateOwner.mockRejectedValueOnce(new Error('broken'));
  await run();
  expect(await stores.accounts.listBehind('', 9)).toHaveLength(1);
});
