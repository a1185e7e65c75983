import { readdirSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';

const NICER_BY = 7;

/** So that visits go first when cores are short. It takes a process's id or, on Linux, a thread's. */
export function giveWay(id = 0): void {
  setPriority(id, Math.min(getPriority() + NICER_BY, constants.priority.PRIORITY_LOW));
}

/** Ahead of the workers, and of Node's own threads, which hash passwords. Only Linux can do this. */
export function favourThisThread(): void {
  if (process.platform !== 'linux') return;
  for (const thread of readdirSync('/proc/self/task').map(Number))
    if (thread !== process.pid) giveWay(thread);
}
