import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from './install';

/** Something that a test can break and mend: one process, or all those of one server. */
export interface Breakable {
  /** SIGKILL. Resolves once it is gone; its port and its files are kept for `start`. */
  kill(): Promise<void>;
  /** Starts it again if it is not running, and resolves once it answers. */
  start(): Promise<void>;
  /** SIGSTOP: connections stay open and nothing answers. */
  freeze(): void;
  thaw(): void;
}

export interface ServerProcess extends Breakable {
  readonly pid: number;
  /** SIGTERM. Resolves to the exit code. */
  terminate(): Promise<number | null>;
  output(): string;
}

export interface ProcessOptions {
  command: Command;
  logFile: string;
  env?: Record<string, string | undefined>;
  /** Resolves if the server is ready, and is called again if it rejects. */
  check(): Promise<unknown>;
  /** Lets it outlive this process. */
  detached?: boolean;
  /** Once aborted it starts no more, so that a test which timed out leaves nothing running. */
  closed: AbortSignal;
}

const START_DEADLINE_MS = 180_000;
const POLL_MS = 100;

/** Does not start it yet. */
export function defineProcess(options: ProcessOptions): ServerProcess {
  const { command, logFile, env, detached = false } = options;
  let child: ChildProcess | undefined;
  const isRunning = (): boolean => child?.exitCode === null && child.signalCode === null;
  const output = (): string => (child ? readFileSync(logFile, 'utf8') : '');

  async function end(signal: NodeJS.Signals): Promise<number | null> {
    if (child && isRunning()) {
      child.ref();
      child.kill(signal);
      await once(child, 'exit');
    }
    return child?.exitCode ?? null;
  }

  async function untilReady(): Promise<void> {
    const giveUpAt = Date.now() + START_DEADLINE_MS;
    for (;;) {
      try {
        await options.check();
        return;
      } catch (cause) {
        if (!isRunning() || Date.now() > giveUpAt) {
          await end('SIGKILL');
          throw new Error(`${command[0]} did not start. ${logFile} ends:\n${output().slice(-3000)}`, {
            cause,
          });
        }
        await sleep(POLL_MS);
      }
    }
  }

  return {
    get pid() {
      return child?.pid ?? 0;
    },
    async start() {
      options.closed.throwIfAborted();
      if (!isRunning()) {
        const log = openSync(logFile, 'a');
        child = spawn(command[0], command.slice(1), { env, detached, stdio: ['ignore', log, log] });
        closeSync(log);
        await once(child, 'spawn');
        if (detached) child.unref();
      }
      await untilReady();
    },
    kill: async () => {
      await end('SIGKILL');
    },
    terminate: () => end('SIGTERM'),
    freeze: () => void child?.kill('SIGSTOP'),
    thaw: () => void child?.kill('SIGCONT'),
    output,
  };
}

export function together(parts: Breakable[]): Breakable {
  return {
    kill: async () => {
      await Promise.all(parts.map((part) => part.kill()));
    },
    start: async () => {
      await Promise.all(parts.map((part) => part.start()));
    },
    freeze: () => parts.forEach((part) => part.freeze()),
    thaw: () => parts.forEach((part) => part.thaw()),
  };
}
