import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { transferOperations } from '@shorthop/contracts';
import { messageOf, OperatorError } from '@shorthop/platform';
import { connectApi, notShorthop } from './api';

/** A download that breaks off leaves an earlier file as it was. The file holds password hashes. */
async function saveWhole(download: Readable, path: string): Promise<void> {
  const partial = `${path}.${randomUUID()}.part`;
  try {
    await pipeline(download, createWriteStream(partial, { mode: 0o600 }));
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

export async function exportLinks({ output }: { output?: string }): Promise<void> {
  const download = await connectApi(process.env)(transferOperations.exportLinks);
  if (!download.headers['content-type']?.startsWith('text/csv')) throw notShorthop();
  try {
    await (output === undefined ? pipeline(download, process.stdout) : saveWhole(download, output));
  } catch (error) {
    // The reader had enough, as `head` does.
    if ((error as NodeJS.ErrnoException).code === 'EPIPE') return;
    throw new OperatorError(`the export did not finish (${messageOf(error)})`);
  }
}
