import { withDeadline } from '@shorthop/platform';

const DISCONNECT_DEADLINE_MS = 5000;

/** kafkajs waits for every request in flight, and a frozen broker answers none. */
export async function disconnect(client: { disconnect(): Promise<void> }): Promise<void> {
  await withDeadline(Promise.allSettled([client.disconnect()]), DISCONNECT_DEADLINE_MS);
}
