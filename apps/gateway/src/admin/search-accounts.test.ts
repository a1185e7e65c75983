import { createAccounts } from '../accounts/accounts';
import { useTemporaryStorage } from '../storage/temporary-storage';
import { searchAccounts } from './search-accounts';

const { stores, datasets } = useTemporaryStorage()();

it('finds every match once, over pages that end by count and by effort', async () => {
  const matching = [0, 499, 500, 501, 5600, 5999];
  const records = Array.from({ length: 6000 }, (_, index) => ({
    id: String(index),
    email: `${String(index).padStart(4, '0')}@example.com`,
    firstname: matching.includes(index) || index === 7 ? 'Zoë' : 'Ada',
    lastname: 'Müller',
    standing: index === 7 ? 'deleted' : 'active',
    revision: 1,
    linksBehind: false,
  }));
  await datasets.find(({ name }) => name === 'accounts').load(records);
  const accounts = createAccounts(stores.accounts, Date.now);

  const pages = [];
  for (let cursor = ''; cursor !== null;) {
    const { found, next } = await searchAccounts(accounts, { q: ' MULL zoe', cursor, limit: 3 });
    pages.push(found.map(({ id }) => Number(id)));
    cursor = next;
  }
  expect(pages).toEqual([[0, 499, 500], [501], [5600, 5999]]);
});
