import { spawnSync } from 'node:child_process';

// Runs a shell command, and shows its output only if it fails. Nx has no output style that does this.
const { status, stdout, stderr } = spawnSync(process.argv.slice(2).join(' '), {
  shell: true,
  maxBuffer: Infinity,
});

if (status !== 0) {
  process.stderr.write(Buffer.concat([stdout, stderr]));
  process.exitCode = status ?? 1;
}
