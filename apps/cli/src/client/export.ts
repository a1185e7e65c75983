import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { messageOf, OperatorError } from '@shorthop/platform';
import { notShorthop, withApi } from './api';
import { chosenWorkspaceId } from './workspace-id';

/** A download that breaks off leaves an earlier file as it was. The file holds password hashes. */
async function saveWhole(download: AsyncIterable<Uint8Array>, path: string): Promise<void> {
  const partial = `${path}.${randomUUID()}.part`;
  try {
    await pipeline(download, createWriteStream(partial, { mode: 0o600 }));
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

export async function exportLinks({
  output,
  workspace,
}: {
  output?: string;
  workspace?: string;
}): Promise<void> {
  const { body: download, headers } = await withApi(async (api) =>
    api.exportLinks({ workspace: await chosenWorkspaceId(api, workspace) }),
  );
  if (!download || !headers.get('content-type')?.startsWith('text/csv')) throw notShorthop();
  try {
    await (output === undefined ? pipeline(download, process.stdout) : saveWhole(download, output));
  } catch (error) {
    // The reader had enough, as `head` does.
    if ((error as NodeJS.ErrnoException).code === 'EPIPE') return;
    throw new OperatorError(`the export did not finish (${messageOf(error)})`);
  }
}
