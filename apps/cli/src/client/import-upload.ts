import { open } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { transferOperations, type ImportEvent, type ImportResult } from '@shorthop/contracts';
import { messageOf, OperatorError } from '@shorthop/platform';
import { notShorthop, Refusal, type Api } from './api';
import { createProgressBar } from './progress-bar';

export interface ImportOptions {
  dryRun?: boolean;
  tz?: string;
  dateOrder?: string;
}

const NDJSON = 'application/x-ndjson';

/** A pipe has no size. */
async function openSource(path: string): Promise<{ body: Readable; size?: number }> {
  if (path === '-') return { body: process.stdin };
  try {
    const file = await open(path);
    const stats = await file.stat();
    if (stats.isDirectory()) throw new Error('it is a folder');
    return { body: file.createReadStream(), size: stats.isFile() ? stats.size : undefined };
  } catch (error) {
    throw new OperatorError(`cannot read ${path} (${messageOf(error)})`);
  }
}

async function readResult(
  answer: IncomingMessage,
  onProgress: (done: number, total: number) => void,
): Promise<ImportResult> {
  if (!answer.headers['content-type']?.startsWith(NDJSON)) throw notShorthop();
  try {
    for await (const line of createInterface({ input: answer })) {
      const event = JSON.parse(line) as ImportEvent;
      if ('result' in event) return event.result;
      if ('error' in event) throw new Refusal(event.error);
      onProgress(event.progress.done, event.progress.total);
    }
  } catch (error) {
    if (error instanceof Refusal) throw error;
  }
  throw new OperatorError('the import was cut off. Run it again: the links that went in stay as they are.');
}

export async function uploadFile(api: Api, path: string, options: ImportOptions): Promise<ImportResult> {
  const { body, size } = await openSource(path);
  const bar = createProgressBar(process.stderr);
  const answer = api(transferOperations.importLinks, {
    query: { dry_run: String(options.dryRun ?? false), tz: options.tz, date_order: options.dateOrder },
    headers: {
      accept: NDJSON,
      'content-type': 'text/csv',
      ...(size !== undefined && { 'content-length': size }),
    },
    body,
  });
  let sent = 0;
  if (size !== undefined)
    body.on('data', (chunk: Buffer) => bar.show('Uploading', (sent += chunk.length), size));
  try {
    const label = options.dryRun ? 'Checking ' : 'Importing';
    return await readResult(await answer, (done, total) => bar.show(label, done, total));
  } finally {
    body.destroy();
    bar.clear();
  }
}
