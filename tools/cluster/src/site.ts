import { mkdirSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineProcess, together, type ProcessOptions, type ServerProcess } from './server-process';

/** A folder and every process started in it, so that one call clears them all away, also after a failed start. */
export interface Site {
  /** A new, empty folder. */
  folder(name: string): string;
  /** Its output goes to a log in `folder`. */
  define(folder: string, options: Omit<ProcessOptions, 'logFile' | 'detached' | 'closed'>): ServerProcess;
  pids(): number[];
  /** Kills every process and deletes the folder. */
  close(): Promise<void>;
}

/** With `keptIn`, the processes outlive this one. Otherwise the site is a temporary folder. */
export function createSite(keptIn?: string): Site {
  const root = keptIn ?? mkdtempSync(join(tmpdir(), 'shorthop-servers-'));
  const processes: ServerProcess[] = [];
  let folders = 0;
  const closer = new AbortController();

  return {
    folder(name) {
      const folder = join(root, `${++folders}-${name}`);
      mkdirSync(folder, { recursive: true });
      return folder;
    },
    define(folder, options) {
      const server = defineProcess({
        ...options,
        logFile: join(folder, 'log'),
        detached: keptIn !== undefined,
        closed: closer.signal,
      });
      processes.push(server);
      return server;
    },
    pids: () => processes.map(({ pid }) => pid),
    async close() {
      closer.abort();
      await together(processes).kill();
      await rm(root, { recursive: true, force: true });
    },
  };
}
