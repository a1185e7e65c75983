import { setTimeout as sleep } from 'node:timers/promises';

/** Calls `attempt` until it resolves, and throws its last error once the time is up. */
export async function until<T>(attempt: () => Promise<T> | T, deadlineMs = 60_000): Promise<T> {
  const giveUpAt = Date.now() + deadlineMs;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > giveUpAt) throw error;
      await sleep(100);
    }
  }
}
