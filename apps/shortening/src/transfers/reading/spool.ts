import { randomUUID } from 'node:crypto';
import { open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UnavailableError, type Reservation } from '@shorthop/platform';

/** Bytes kept on disk, to be read more than once. */
export type Spool = Awaited<ReturnType<typeof openSpool>>;

function diskFailed(cause: unknown): never {
  throw new UnavailableError('its temporary folder', { cause });
}

/** The file has no name once it is open, so not even a crash leaves it behind. */
export async function openSpool(disk?: Reservation) {
  const path = join(tmpdir(), `shorthop-import-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600).catch(diskFailed);
  await unlink(path);
  let size = 0;
  return {
    size: (): number => size,
    async append(chunk: Buffer): Promise<void> {
      size += chunk.length;
      disk?.add(chunk.length);
      await file.appendFile(chunk).catch(diskFailed);
    },
    /** Fewer bytes at the end, and none past it. */
    async read(position: number, length: number): Promise<Buffer> {
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
      return buffer.subarray(0, bytesRead);
    },
    close: (): Promise<void> => file.close(),
  };
}
