import type { GatewayStores } from '@shorthop/gateway';
import { openSqliteStorage } from '@shorthop/gateway/sqlite';
import type { Stoppable } from '@shorthop/platform';
import type { ThreadInput } from './start-thread';

export interface AccountsThread extends Stoppable {
  stores: GatewayStores;
}

export async function start({ settings }: ThreadInput): Promise<AccountsThread> {
  const storage = openSqliteStorage(settings.DATA_DIR);
  return { stores: storage.stores, stop: async () => storage.close() };
}
