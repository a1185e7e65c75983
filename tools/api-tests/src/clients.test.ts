import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { eventually, freePort, sharedShorthop } from '@shorthop/testing';

let shorthop, account, run;
beforeAll(async () => {
  shorthop = sharedShorthop();
  account = await shorthop.account();
  const { key } = (await account.post('/api-keys', { name: 'terminal' }).expect(201)).body;
  run = (args, { stdin, ...settings } = {}) =>
    shorthop.command(args, { stdin, settings: { URL: shorthop.url, API_KEY: key, ...settings } });
}, 120_000);

test('shorten prints one short URL a line, and names a URL that is refused', async () => {
  const { code, stdout, stderr } = await run([
    'shorten',
    'a.example',
    'ftp://b.example',
    'c.example',
    '--tag',
    'x',
  ]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('ftp://b.example: long_url: must start with')]);
  const visits = stdout
    .trimEnd()
    .split('\n')
    .map((url) => shorthop.visit(new URL(url).pathname));
  const locations = (await Promise.all(visits)).map(({ headers }) => headers.location);
  expect(locations).toEqual(['https://a.example/', 'https://c.example/']);
  // A later test compares two exports, which a click counted between them would tell apart.
  await eventually(async () =>
    expect((await account.get('/links?tag=x')).body.links).toMatchObject([{ clicks: 1 }, { clicks: 1 }]),
  );
});

test('shorten without a key keeps the management token off standard output', async () => {
  expect(await run(['shorten', 'a.example'], { API_KEY: undefined })).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^http:\S+\/\w{8}\n$/),
    stderr: expect.stringContaining('shm_'),
  });
});

test('import says how to settle ambiguous dates, previews, and then imports', async () => {
  const stdin = 'code,url,created\nfete,a.example,01/02/2024\nbad,nowhere,\n';
  expect(await run(['import', '-'], { stdin })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--date-order'),
  });

  const args = ['import', '-', '--date-order', 'mdy', '--tz', 'Europe/Paris'];
  expect((await run([...args, '--dry-run'], { stdin })).stdout).toMatch(/line 3: .*\nDry run.* 1 to import/);
  await shorthop.visit('/fete').expect(404);

  expect((await run(args, { stdin })).stdout).toContain('1 imported, 0 unchanged, 1 rejected.');
  expect((await account.get('/links/fete')).body.created_at).toBe('2024-01-01T23:00:00.000Z');
});

test('export prints what the API gives, or saves it', async () => {
  await account.post('/links', { long_url: 'https://example.com/exported' }).expect(201);
  const { stdout } = await run(['export']);
  expect(stdout).toContain('https://example.com/exported');
  const path = join(shorthop.dataDir, 'links.csv');
  await run(['export', '--output', path]);
  expect(await readFile(path, 'utf8')).toBe(stdout);
});

test('a mistake gets one line that names its cause', async () => {
  const workbook = join(shorthop.dataDir, 'links.xlsx');
  await writeFile(workbook, 'PK\x03\x04'.padEnd(20_000_000, '\0'));
  const mistakes = [
    [['import', workbook], {}, 'Excel workbook'],
    [['import', workbook], { API_KEY: undefined }, 'SHORTHOP_API_KEY'],
    [['import', 'missing.csv'], {}, 'cannot read missing.csv'],
    [['export'], { URL: `http://127.0.0.1:${await freePort()}` }, 'cannot reach'],
  ];
  for (const [args, settings, cause] of mistakes) {
    const stderr = expect.stringMatching(`^shorthop: .*${cause}.*\n$`);
    expect(await run(args, settings)).toEqual({ code: 1, stdout: '', stderr });
  }
});
