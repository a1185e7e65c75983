import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createSite } from '@shorthop/cluster';
import { startShorthop } from '@shorthop/testing';
import { run, shellEnvironment } from './support/programs';

const site = createSite();
const project = site.folder('project');
const env = shellEnvironment();

// Compiled and never run. An @ts-expect-error that meets no error fails the compilation.
const TYPE_CHECKS = `
import { ApiError, type Client, type Link } from '@shorthop/client';

export async function check(shorthop: Client, error: ApiError) {
  const link: Link = await shorthop.getLink({ code: 'a' });
  const clicks: number = (await shorthop.getAccountStatistics()).clicks;
  const csv: Response = await shorthop.request('getAccountStatistics', { format: 'csv' });
  const { results } = await shorthop.createLinks({ body: { links: [{ long_url: 'a' }] } });
  const outcomes: string[] = results.map((result) => ('link' in result ? result.link.code : result.error.code));
  // @ts-expect-error
  await shorthop.createLinks({ body: { links: [{ url: 'a' }] } });
  // @ts-expect-error
  await shorthop.getLink();
  // @ts-expect-error
  await shorthop.listLinks({ tagg: 'a' });
  // @ts-expect-error
  await shorthop.getAccountStatistics({ format: 'csv' });
  // @ts-expect-error
  await shorthop.getLink({ code: 'a', fields: 'title' });
  // @ts-expect-error
  shorthop.items('getInstance');
  // @ts-expect-error
  return [link, clicks, csv, outcomes, error.code === 'no_such_code'];
}
`;

let shorthop;
beforeAll(async () => {
  shorthop = await startShorthop();
});
afterAll(async () => {
  await shorthop?.stop();
  await site.close();
});

test("the tarball installs in an empty project, where the manual's example compiles strictly and runs", async () => {
  const packed = site.folder('packed');
  await run(['npm', 'run', 'pack:client', '--', packed], { env });
  writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  const tarball = join(packed, readdirSync(packed)[0]);
  await run(['npm', 'install', '--offline', '--no-audit', tarball], { cwd: project, env });

  const { key } = (await (await shorthop.account()).post('/api-keys', { name: 'script' }).expect(201)).body;
  const manual = readFileSync(join(project, 'node_modules/@shorthop/client/README.md'), 'utf8');
  const example = /```ts\n(.*?)```/s.exec(manual)[1];
  writeFileSync(
    join(project, 'example.ts'),
    example.replace('https://go.example.com', shorthop.url).replace('YOUR_API_KEY', key),
  );
  writeFileSync(join(project, 'types.ts'), TYPE_CHECKS);

  const options = ['--strict', '--module', 'nodenext', '--target', 'es2022', '--skipDefaultLibCheck'];
  await run([resolve('node_modules/.bin/tsc'), ...options, 'example.ts', 'types.ts'], { cwd: project, env });
  expect(await run(['node', 'example.js'], { cwd: project, env })).toBe(
    '0 clicks\nMenu\ninvalid_url long_url\n',
  );
});
