import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * `suspect`: a call just failed. `dead`: it refuses connections, so trying it costs nothing.
 * `frozen`: it does not answer, so trying it costs a deadline.
 */
export type Condition = 'up' | 'suspect' | 'dead' | 'frozen';

/** One process of a service, with its circuit breaker. Probes close the breaker, so no caller pays for a test. */
export interface Instance {
  readonly origin: string;
  condition: Condition;
  callsInFlight: number;
  /** When it last replied to anything, by `performance.now`. */
  heardAt: number;
  suspect(): void;
  retire(): void;
}

const PROBE_DEADLINE_MS = 2000;
const PROBE_EVERY_MS = 250;

function probe(origin: string): Promise<Condition> {
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(PROBE_DEADLINE_MS);
    get(`${origin}/api/health/live`, { agent: false, signal }, (answer) => {
      answer.resume();
      resolve('up');
    })
      .on('socket', (socket) => socket.unref())
      .on('error', () => resolve(signal.aborted ? 'frozen' : 'dead'));
  });
}

export function createInstance(origin: string, onProbed: () => void): Instance {
  let isRetired = false;

  async function probeUntilUp(): Promise<void> {
    while (!isRetired) {
      const askedAt = performance.now();
      const found = await probe(origin);
      // A busy process accepts one connection a turn, so a probe can wait long while older connections are served.
      instance.condition = found === 'frozen' && instance.heardAt > askedAt ? 'up' : found;
      onProbed();
      if (instance.condition === 'up') return;
      if (instance.condition === 'dead') await sleep(PROBE_EVERY_MS, undefined, { ref: false });
    }
  }

  const instance: Instance = {
    origin,
    condition: 'up',
    callsInFlight: 0,
    heardAt: 0,
    suspect() {
      if (instance.condition !== 'up') return;
      instance.condition = 'suspect';
      void probeUntilUp();
    },
    retire() {
      isRetired = true;
    },
  };
  return instance;
}
