import type { Readable } from 'node:stream';

/** A folder or bucket of backups. Paths are relative, with `/` between a backup's name and its files. */
export interface BackupLocation {
  /** For messages, and as its key in the maintenance store. */
  readonly name: string;
  /** The size in bytes of each file that is one folder deep. */
  list(): Promise<Map<string, number>>;
  read(path: string): Promise<Readable>;
  /** Durable once it resolves. A file is there whole or not at all. */
  write(path: string, content: Readable): Promise<void>;
  remove(path: string): Promise<void>;
}
