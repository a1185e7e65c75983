import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Command } from '@shorthop/cluster';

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
