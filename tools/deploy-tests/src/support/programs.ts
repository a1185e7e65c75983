import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { fromConda, fromDebian } from '@shorthop/cluster';

export type Command = [string, ...string[]];
export type Environment = Record<string, string | undefined>;

export interface RunOptions {
  cwd?: string;
  env?: Environment;
  input?: string;
}

/** Resolves to what it printed, and rejects with all of that if it fails. */
export async function run(
  [program, ...args]: Command,
  { input, ...options }: RunOptions = {},
): Promise<string> {
  const running = promisify(execFile)(program, args, { ...options, maxBuffer: 64 << 20 });
  running.child.stdin?.on('error', () => undefined).end(input);
  try {
    return (await running).stdout;
  } catch (cause) {
    const { message, stdout } = cause as Error & { stdout: string };
    throw new Error(`${message}\n${stdout}`, { cause });
  }
}

/** conda-forge has none of these tools for Linux on Arm, so there the x86-64 build runs under emulation. */
export async function condaCommand(spec: string, program: string): Promise<Command> {
  const emulated = process.platform === 'linux' && process.arch === 'arm64';
  const folder = await fromConda(spec, { emulated });
  const binary = join(folder, 'bin', program);
  if (!emulated) return [binary];
  const sysroot = join(folder, 'x86_64-conda-linux-gnu', 'sysroot');
  return [fromDebian('qemu-x86_64-static', 'qemu-user-static'), '-cpu', 'max', '-L', sysroot, binary];
}

/** This process's environment as a new shell would have it: without settings, or what npm, Nx and jest added. */
export function shellEnvironment(): Environment {
  const added = /^(SHORTHOP_|NX_|JEST_|NODE_ENV$|INIT_CWD$|npm_(?!config_(registry|cache|cafile|nodedir)$))/;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !added.test(name)));
  const folders = String(env.PATH).split(':');
  return {
    ...env,
    PATH: folders.filter((folder) => !folder.includes('node_modules')).join(':'),
    npm_config_prefer_offline: 'true',
  };
}
