import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openDatabase } from '@shorthop/platform/sqlite';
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

test('a purge leaves no trace of the text, but for a word that FTS5 keeps as the key of an index page', async () => {
  const { store, dataDir } = open();
  const countInFiles = (text) =>
    readdirSync(dataDir)
      .map((name) => readFileSync(join(dataDir, name), 'latin1'))
      .join()
      .split(text).length - 1;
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
  expect(countInFiles('secret')).toBeGreaterThan(1200);

  await store.replace(edits.map(({ link }) => purge(link)));
  const [secret, kept] = [countInFiles('secret'), countInFiles('public')];
  const database = openDatabase(join(dataDir, 'links.db'));
  cleanUps.unshift(() => database.close());
  const pageKeys = database.prepare('SELECT CAST(term AS TEXT) FROM link_words_idx').pluck().all();
  expect(secret).toBe(pageKeys.filter((key) => key.includes('secret')).length);
  expect(kept).toBeGreaterThan(1200);
  database.exec("INSERT INTO link_words (link_words) VALUES ('integrity-check')");
});
