import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { blankLink } from '@shorthop/links';
import { accountOf } from '../links/context.contract';
import { openSqliteStorage } from '../sqlite';
import { listReports } from './moderation';
import { timedId } from './timed-ids';

const folder = mkdtempSync(join(tmpdir(), 'shorthop-reports-'));
const { stores, close } = openSqliteStorage(folder);

afterAll(() => {
  close();
  rmSync(folder, { recursive: true });
});

test('reports of large links come in short pages that reach them all', async () => {
  const links = Array.from({ length: 15 }, (_, n) => ({
    ...blankLink({ domain: '', code: `code${n}`, isAlias: false, ownerId: null, createdAt: n }),
    longUrl: 'https://example.com/',
    split: [{ long_url: `https://example.com/${'x'.repeat(500_000)}`, weight: 1 }],
  }));
  await stores.links.insert(links);
  for (const { id: linkId, createdAt: at } of links)
    await stores.moderation.addReport({ id: timedId(at), at, linkId, reason: 'Spam' });

  const context = { store: stores.links, moderation: stores.moderation };
  const admin = accountOf('ada', { role: 'admin' });
  const first = await listReports(context, admin, { limit: 50 });
  const second = await listReports(context, admin, { limit: 50, cursor: first.nextCursor });
  expect([first.links.length, second.links.length, second.nextCursor]).toEqual([10, 5, null]);
  expect([...first.items, ...second.items].map(({ linkId }) => linkId)).toEqual(
    links.map(({ id }) => id).reverse(),
  );
});
