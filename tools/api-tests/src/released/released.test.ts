import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually, shiftedClock, startShorthop } from '@shorthop/testing';
import { parse } from 'csv-parse/sync';
import { ask, FIXTURE_SETTINGS } from './answers';
import { loadMongo } from './mongo-dump';

const mode = process.env.SHORTHOP_TEST_MODE ?? 'embedded';
const otherMode = mode === 'cluster' ? 'embedded' : 'cluster';
const fixture = (name) => join(__dirname, 'format-1', name);
const unpack = (name, folder) => execFileSync('tar', ['-xzf', fixture(name), '-C', folder]);
const recordingOf = (source) => JSON.parse(readFileSync(fixture(`${source}.json`), 'utf8'));

/** At the time of the recording, so that no link has expired or been purged since. */
const startAfter = ({ recordedAt }, seed?) =>
  startShorthop({
    settings: { ...FIXTURE_SETTINGS, BLOCKLIST: join(__dirname, 'blocklist.txt') },
    env: shiftedClock(recordedAt + 60_000 - Date.now()),
    seed,
  });

/** An answer may gain fields and columns, and an error may be worded anew. */
function comparable({ status, location, body }) {
  if (status >= 400) return { status, location, body: body?.code };
  return {
    status,
    location,
    body: typeof body === 'string' ? parse(body, { columns: true, bom: true }) : body,
  };
}

async function expectRecordedAnswers(shorthop, { answers }) {
  for (const { call, answer } of answers) {
    const got = await ask(shorthop.url, call);
    expect({ call, ...comparable(got) }).toMatchObject({ call, ...comparable(answer) });
  }
}

async function expectUsable(shorthop, { apiKey, password, codes }) {
  const owner = shorthop.as(apiKey);
  await shorthop.anonymous.post('/auth/sign-in', { email: 'owner@example.com', password }).expect(200);
  const unlock = { method: 'post', path: '/secret', body: 'password=open+sesame' };
  expect(await ask(shorthop.url, unlock)).toMatchObject({ location: 'https://example.com/secret' });

  await owner.post('/links', { long_url: 'https://example.com/', alias: 'MENU' }).expect(409);
  await owner.post('/links', { long_url: 'https://example.com/', alias: 'purged' }).expect(409);
  const reused = await owner.post('/links', { long_url: 'https://example.com/reused' }).expect(200);
  expect(codes).toContain(reused.body.code);
  const made = await owner.post('/links', { long_url: 'https://example.com/new' }).expect(201);
  expect(codes).not.toContain(made.body.code);
  expect((await owner.get('/links?q=köln').expect(200)).body.links).toHaveLength(1);

  const { body: before } = await owner.get('/links/menu').expect(200);
  await owner.patch('/links/menu', { long_url: 'https://example.com/summer' }).expect(200);
  await shorthop.visit('/menu').expect('Location', 'https://example.com/summer');
  await eventually(async () => expect((await owner.get('/links/menu')).body.clicks).toBe(before.clicks + 1));
  const { changes } = (await owner.get('/links/menu/history').expect(200)).body;
  expect(changes.map(({ version }) => version).sort()).toEqual([1, 2, 3, 4]);
}

let shorthop;
afterEach(() => shorthop?.stop());

test('the stores of format 1 open whole, and go on working', async () => {
  const recording = recordingOf(mode);
  shorthop = await startAfter(recording, async ({ DATA_DIR, MONGO_URL }) => {
    if (mode === 'cluster') await loadMongo(MONGO_URL, fixture('mongo.json.gz'));
    else unpack('data.tar.gz', DATA_DIR);
  });
  await expectRecordedAnswers(shorthop, recording);
  await expectUsable(shorthop, recording);
  // MongoDB drops idempotency records by its own clock, which the test cannot set back.
  if (mode === 'cluster') return;
  const { call, answer } = recording.idempotentCreate;
  expect(await ask(shorthop.url, call)).toMatchObject(answer);
}, 180_000);

test(`a chain of format 1 backups, made in ${otherMode} mode, restores whole`, async () => {
  const recording = recordingOf(otherMode);
  const backups = mkdtempSync(join(tmpdir(), 'shorthop-released-'));
  unpack(`${otherMode}-backups.tar.gz`, backups);
  shorthop = await startAfter(recording);
  await shorthop.halt();
  expect(await shorthop.command(['restore', backups])).toMatchObject({ code: 0 });
  rmSync(backups, { recursive: true });
  await shorthop.resume();
  await expectRecordedAnswers(shorthop, recording);
  await expectUsable(shorthop, recording);
}, 180_000);
