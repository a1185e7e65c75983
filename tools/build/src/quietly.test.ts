import { spawnSync } from 'node:child_process';

test.each([
  [0, ''],
  [3, 'progress\ncause\n'],
])('a command that exits with %d shows %j', (exitCode, shown) => {
  const command = `echo progress; echo cause >&2; exit ${exitCode}`;
  const result = spawnSync('node_modules/.bin/tsx', ['tools/build/src/quietly.ts', command], {
    encoding: 'utf8',
    env: { ...process.env, NODE_NO_WARNINGS: '1' },
  });
  expect(result).toMatchObject({ status: exitCode, stdout: '', stderr: shown });
});
