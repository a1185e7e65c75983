import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { aLink, edit, linkStoreContract, purge } from '../link-store.contract';
import { openSqliteLinks, openSqliteRouteStore } from '../sqlite';

const cleanUps = [];
afterAll(() => cleanUps.forEach((cleanUp) => cleanUp()));

function open() {
  const dataDir = mkdtempSync(join(tmpdir(), 'shorthop-links-'));
  // The reader first, as a server may do it.
  const routes = openSqliteRouteStore(dataDir);
  const { stores, datasets, close } = openSqliteLinks(dataDir);
  cleanUps.push(routes.close, close, () => rmSync(dataDir, { recursive: true }));
  return { store: stores, routes, dataset: datasets[0], dataDir };
}

linkStoreContract(open);

test('a purge leaves no trace of the text in any file', async () => {
  const { store, dataDir } = open();
  const filesHold = (text) =>
    readdirSync(dataDir).some((name) => readFileSync(join(dataDir, name)).includes(text));
  // Scattered ids and times make pages split, which moves text about.
  const links = Array.from({ length: 2400 }, (_, n) => {
    const word = n % 2 ? 'secret' : 'public';
    const scattered = (n * 7919) % 6007;
    const text = {
      longUrl: `https://${word}.example/${'x'.repeat(n % 90)}`,
      title: `${word} title`,
      tags: [word],
    };
    return aLink({ id: `/${scattered}`, createdAt: (n * 104_729) % 6007, ownerId: 'owner', ...text });
  });
  for (let start = 0; start < links.length; start += 500) await store.insert(links.slice(start, start + 500));
  const edits = links
    .filter((_, n) => n % 2)
    .map((link) => edit(link, { longUrl: 'https://secret.example/edited' }));
  await store.replace(edits);
  expect(filesHold('secret')).toBe(true);

  await store.replace(edits.map(({ link }) => purge(link)));
  expect([filesHold('secret'), filesHold('public')]).toEqual([false, true]);
});
