import { readdirSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';

const NICER_BY = 7;

/**
 * When cores are short, visits go first: ahead of the workers, and of Node's own threads, which hash passwords.
 * Only Linux keeps a priority for each thread.
 */
export function favourThisThread(): void {
  if (process.platform !== 'linux') return;
  const lower = Math.min(getPriority() + NICER_BY, constants.priority.PRIORITY_LOW);
  for (const thread of readdirSync('/proc/self/task').map(Number)) {
    if (thread !== process.pid) setPriority(thread, lower);
  }
}
