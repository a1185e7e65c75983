import { randomUUID } from 'node:crypto';
import { open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UnavailableError } from '@shorthop/platform';

/** Bytes kept on disk, to be read more than once. */
export interface Spool {
  append(chunk: Buffer): Promise<void>;
  /** Fewer bytes at the end, and none past it. */
  read(position: number, length: number): Promise<Buffer>;
  close(): Promise<void>;
}

function diskFailed(cause: unknown): never {
  throw new UnavailableError('its temporary folder', { cause });
}

/** The file has no name once it is open, so not even a crash leaves it behind. */
export async function openSpool(): Promise<Spool> {
  const path = join(tmpdir(), `shorthop-import-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600).catch(diskFailed);
  await unlink(path);
  return {
    append: (chunk) => file.appendFile(chunk).catch(diskFailed),
    async read(position, length) {
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
      return buffer.subarray(0, bytesRead);
    },
    close: () => file.close(),
  };
}
