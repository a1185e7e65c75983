import { setTimeout as sleep } from 'node:timers/promises';

const DISCONNECT_DEADLINE_MS = 5000;

/** kafkajs waits for every request in flight, and a frozen broker answers none. */
export async function disconnect(client: { disconnect(): Promise<void> }): Promise<void> {
  await Promise.race([
    client.disconnect().catch(() => undefined),
    sleep(DISCONNECT_DEADLINE_MS, undefined, { ref: false }),
  ]);
}
