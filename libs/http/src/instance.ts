import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

/** One process of a service. */
export interface Instance {
  readonly origin: string;
  /** `failing`: its last call or probe failed. `frozen`: a probe timed out, so a call would cost a whole deadline. */
  state: 'up' | 'failing' | 'frozen';
  callsInFlight: number;
  /** When it last replied to anything, by `performance.now`. */
  heardAt: number;
}

const PROBE_DEADLINE_MS = 2000;
const PROBE_EVERY_MS = 250;

function probe({ origin }: Instance): Promise<Instance['state']> {
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(PROBE_DEADLINE_MS);
    get(`${origin}/api/health/live`, { agent: false, signal }, (answer) => {
      answer.resume();
      resolve('up');
    })
      .on('socket', (socket) => socket.unref())
      .on('error', () => resolve(signal.aborted ? 'frozen' : 'failing'));
  });
}

/** Not cockatiel's circuit breaker, which tests with a caller's own call: that visit would wait out a deadline. */
export async function probeUntilUp(
  instance: Instance,
  isInUse: () => boolean,
  onProbed: () => void,
): Promise<void> {
  instance.state = 'failing';
  while (isInUse()) {
    const askedAt = performance.now();
    const state = await probe(instance);
    // A busy process is slow to accept a new connection, though it answers on the old ones.
    instance.state = state === 'frozen' && instance.heardAt > askedAt ? 'up' : state;
    onProbed();
    if (instance.state === 'up') return;
    if (state === 'failing') await sleep(PROBE_EVERY_MS, undefined, { ref: false });
  }
}
