import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DAY_MS, MINUTE_MS } from '@shorthop/platform';
import { eventually, runShorthop, shiftedClock, startShorthop } from '@shorthop/testing';

const scratch = mkdtempSync(join(tmpdir(), 'shorthop-clock-'));
const dest = join(scratch, 'backups');
const env = {};
let shorthop, restored, owner;

async function restartAt(offsetMs) {
  await shorthop.halt();
  Object.assign(env, shiftedClock(offsetMs));
  await shorthop.resume();
}

async function backUp(...flags) {
  const finished = await runShorthop(['backup', dest, ...flags], { settings: shorthop.settings, env });
  expect(finished).toMatchObject({ code: 0 });
  return finished.stdout;
}

const clicksOf = async (client, alias) => (await client.get(`/links/${alias}`).expect(200)).body.clicks;

beforeAll(async () => {
  shorthop = await startShorthop({ env });
  const account = await shorthop.account();
  owner = { account, key: (await account.post('/api-keys', { name: 'clock' }).expect(201)).body.key };
  for (const alias of ['menu', 'edited'])
    await account.post('/links', { long_url: `https://example.com/${alias}`, alias }).expect(201);
  await shorthop.visit('/menu').expect(302);
  await eventually(async () => expect(await clicksOf(account, 'menu')).toBe(1));
}, 120_000);

afterAll(async () => {
  await shorthop.stop();
  await restored?.stop();
  rmSync(scratch, { recursive: true });
});

test('a start ten years ahead erases nothing, says so, and its backup blocks no later one', async () => {
  await restartAt(3650 * DAY_MS);
  await backUp();
  await restartAt(0);

  await shorthop.visit('/edited').expect('Location', 'https://example.com/edited');
  // By the session from before, which was not erased either.
  expect(await clicksOf(owner.account, 'menu')).toBe(1);
  await eventually(() => expect(shorthop.logs()).toContain('the clock jumped'));
  expect(await backUp('--incremental')).toMatch(/-full\n/);
}, 180_000);

test('writes made while the clock was set back reach the next incremental backup', async () => {
  await restartAt(-5 * MINUTE_MS);
  const client = shorthop.as(owner.key);
  await client.post('/links', { long_url: 'https://example.com/made', alias: 'made' }).expect(201);
  await client.patch('/links/edited', { long_url: 'https://example.com/changed' }).expect(200);
  await shorthop.visit('/menu').expect(302);
  await eventually(async () => expect(await clicksOf(client, 'menu')).toBe(2));
  Object.assign(env, shiftedClock(0));
  expect(await backUp('--incremental')).toMatch(/-incremental\n/);

  const settings = { DATA_DIR: join(scratch, 'restored') };
  expect(await runShorthop(['restore', dest], { settings })).toMatchObject({ code: 0 });
  restored = await startShorthop({ mode: 'embedded', settings });
  expect(await clicksOf(restored.as(owner.key), 'menu')).toBe(2);
  await restored.visit('/made').expect('Location', 'https://example.com/made');
  await restored.visit('/edited').expect('Location', 'https://example.com/changed');
}, 180_000);
