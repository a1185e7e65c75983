import type { Redis } from '@shorthop/platform/redis';
import type { DailyKey, VisitorKeyStore } from './key-store';

/** The first gateway to offer a key for a day sets it, and Redis expires it at that day's end. */
export function createRedisKeyStore({ client, guard }: Redis): VisitorKeyStore {
  async function keepOrWrite({ date, key, lifetimeMs }: DailyKey): Promise<string> {
    return (await guard(() => client.set(`visitor-key:${date}`, key, 'PX', lifetimeMs, 'NX', 'GET'))) ?? key;
  }
  return { agreeOn: (offers) => Promise.all(offers.map(keepOrWrite)) };
}
