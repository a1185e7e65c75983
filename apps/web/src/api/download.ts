import { send, type CallOptions } from './client';

const KEEP_BLOB_MS = 60_000;

/** Saves an answer as a file. A plain anchor could not carry a management token or show a refusal. */
export async function download(filename: string, path: string, options: CallOptions): Promise<void> {
  const response = await send('GET', path, options);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement('a'), { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_BLOB_MS);
}
