import { setImmediate as nextTurn } from 'node:timers/promises';

const IDLE_TURN_MS = 0.2;
const LONGEST_PAUSE_MS = 200;

/**
 * For long work, between its steps: waits until this thread has nothing else to do. A single turn of the event loop
 * is too little, since a call takes several, and each turn accepts only one new connection.
 */
export async function letOthersRun(): Promise<void> {
  const resumeAt = performance.now() + LONGEST_PAUSE_MS;
  for (let idleTurns = 0; idleTurns < 2 && performance.now() < resumeAt;) {
    const startedAt = performance.now();
    await nextTurn();
    idleTurns = performance.now() - startedAt < IDLE_TURN_MS ? idleTurns + 1 : 0;
  }
}
