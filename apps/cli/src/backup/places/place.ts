import type { Readable } from 'node:stream';

/** Where backups gather. Paths are relative, with `/` between a backup's name and its files. */
export interface Place {
  /** For messages, and for the ledger. */
  readonly name: string;
  /** The size in bytes of each file that is one folder deep. */
  list(): Promise<Map<string, number>>;
  read(path: string): Promise<Readable>;
  /** Durable once it resolves. A file is there whole or not at all. */
  write(path: string, content: Readable): Promise<void>;
  remove(path: string): Promise<void>;
}
