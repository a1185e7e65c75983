import { readdirSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { log } from '@shorthop/platform';

const NICER_BY = 7;

/**
 * So that visits go first when cores are short. It covers Node's own threads too, which hash passwords and compress.
 * Only Linux keeps a priority for each thread.
 */
export function lowerPriority(threads: 'all threads' | 'other threads'): void {
  if (process.platform !== 'linux') return;
  // V8's helper threads are lowered too, so a garbage collection on the visit thread must not wait for them.
  if (threads === 'other threads') setFlagsFromString('--no-parallel-scavenge');
  const lower = Math.min(getPriority() + NICER_BY, constants.priority.PRIORITY_LOW);
  try {
    for (const id of readdirSync('/proc/self/task').map(Number)) {
      if (threads === 'all threads' || id !== process.pid) setPriority(id, lower);
    }
  } catch (error) {
    log.debug({ err: error }, 'cannot lower the priority of threads');
  }
}
