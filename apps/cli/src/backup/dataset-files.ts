import { createHash } from 'node:crypto';
import { pipeline, Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { OperatorError } from '@shorthop/platform';
import type { DatasetFile, Manifest } from './manifest';
import { datasetPath } from './names';
import type { BackupLocation } from './locations/location';

// A dataset's file is gzipped JSON Lines.

const CHUNK_BYTES = 256 * 1024;
/** A page of long records ends early, at the larger of these two limits. The usual link takes 800 characters. */
const PAGE_CHARACTERS = { inAll: 8_000_000, perRecord: 1000 };

/** `pipeline` needs a callback, but it also passes any error to whoever reads its last stream. */
const ignoreResult = (): void => undefined;

export async function writeDatasetFile(
  location: BackupLocation,
  name: string,
  dataset: string,
  pages: AsyncIterable<unknown[]>,
): Promise<DatasetFile> {
  const hash = createHash('sha256');
  let [records, bytes] = [0, 0];

  async function* lines(): AsyncIterable<string> {
    for await (const page of pages) {
      records += page.length;
      let chunk = '';
      for (const record of page) {
        chunk += `${JSON.stringify(record)}\n`;
        if (chunk.length < CHUNK_BYTES) continue;
        yield chunk;
        chunk = '';
      }
      if (chunk !== '') yield chunk;
    }
  }
  async function* measured(): AsyncIterable<Buffer> {
    const gzip = pipeline(lines(), createGzip({ level: 3, chunkSize: CHUNK_BYTES }), ignoreResult);
    for await (const chunk of gzip as AsyncIterable<Buffer>) {
      hash.update(chunk);
      bytes += chunk.length;
      yield chunk;
    }
  }

  await location.write(datasetPath(name, dataset), Readable.from(measured()));
  return { dataset, records, bytes, sha256: hash.digest('hex') };
}

async function* checkedChunks(
  location: BackupLocation,
  name: string,
  file: DatasetFile,
): AsyncIterable<Buffer> {
  const path = datasetPath(name, file.dataset);
  const hash = createHash('sha256');
  for await (const chunk of (await location.read(path)) as AsyncIterable<Buffer>) {
    hash.update(chunk);
    yield chunk;
  }
  if (hash.digest('hex') !== file.sha256) throw new ChecksumError(`${path} fails its checksum`);
}

class ChecksumError extends OperatorError {}

/** Reads every file of a backup, and names the first that does not match its manifest. */
export async function findChecksumFault(
  location: BackupLocation,
  { name, files }: Manifest,
): Promise<string | null> {
  try {
    for (const file of files) await finished(Readable.from(checkedChunks(location, name, file)).resume());
    return null;
  } catch (error) {
    if (error instanceof ChecksumError) return error.message;
    throw error;
  }
}

export async function* readDatasetFile(
  location: BackupLocation,
  name: string,
  file: DatasetFile,
  pageSize: number,
): AsyncIterable<unknown[]> {
  const gunzip = pipeline(
    checkedChunks(location, name, file),
    createGunzip({ chunkSize: CHUNK_BYTES }),
    ignoreResult,
  );
  const maxCharacters = Math.max(PAGE_CHARACTERS.inAll, pageSize * PAGE_CHARACTERS.perRecord);
  let page: unknown[] = [];
  let [characters, partialLine] = [0, ''];
  // Not readline, which in newer Node also splits at U+2028, a character that JSON leaves as it is.
  for await (const text of gunzip.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = (partialLine + text).split('\n');
    partialLine = lines.pop() ?? '';
    for (const line of lines) {
      characters += line.length;
      if (page.push(JSON.parse(line)) < pageSize && characters < maxCharacters) continue;
      yield page;
      [page, characters] = [[], 0];
    }
  }
  if (page.length > 0) yield page;
}
