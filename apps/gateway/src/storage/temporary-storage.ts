import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Storage } from '@shorthop/platform';
import { openSqliteStorage } from '../sqlite';
import type { GatewayStores } from './stores';

declare const afterAll: (hook: () => void) => void;

/** Call at the top of a test file. Each call of what it returns opens new, empty SQLite stores. */
export function useTemporaryStorage(): () => Storage<GatewayStores> {
  const root = mkdtempSync(join(tmpdir(), 'shorthop-gateway-'));
  const opened: Storage<GatewayStores>[] = [];
  afterAll(() => {
    for (const storage of opened) storage.close();
    rmSync(root, { recursive: true });
  });
  return () => {
    const storage = openSqliteStorage(mkdtempSync(join(root, 'data-')));
    opened.push(storage);
    return storage;
  };
}
