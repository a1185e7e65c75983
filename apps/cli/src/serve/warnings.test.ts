import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually, launchServer } from '@shorthop/testing';

const scratch = mkdtempSync(join(tmpdir(), 'shorthop-'));
afterAll(() => rmSync(scratch, { recursive: true }));

test("Node's warnings become log lines, deprecations only at debug level", async () => {
  const preload = join(scratch, 'warn.cjs');
  writeFileSync(
    preload,
    `process.on('SIGUSR2', () => {
      process.emitWarning('an old call', 'DeprecationWarning');
      process.emitWarning('a leak');
    });`,
  );
  const server = await launchServer([], {
    settings: { PORT: '0', DATA_DIR: join(scratch, 'data') },
    env: { NODE_OPTIONS: `--require "${preload}"` },
  });
  server.child.kill('SIGUSR2');
  await eventually(() => expect(server.output()).toContain('a leak')).finally(() => server.signal('SIGTERM'));

  const { stdout, stderr } = await server.finished;
  const lines = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(stderr).toBe('');
  expect(lines.filter(({ err }) => err)).toMatchObject([{ level: 'warn', err: { message: 'a leak' } }]);
});
