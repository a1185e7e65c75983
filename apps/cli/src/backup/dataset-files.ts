import { createHash } from 'node:crypto';
import { pipeline, Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { OperatorError } from '@shorthop/platform';
import type { DatasetFile } from './manifest';
import { datasetPath } from './names';
import type { Place } from './places/place';

// A dataset's file is gzipped JSON Lines.

const CHUNK_BYTES = 256 * 1024;
const MAX_PAGE_CHARACTERS = 8_000_000;

/** `pipeline` destroys its last stream with any error, so whoever reads that stream gets it. */
const leaveToReader = (): void => undefined;

export async function writeDatasetFile(
  place: Place,
  name: string,
  dataset: string,
  pages: AsyncIterable<unknown[]>,
): Promise<DatasetFile> {
  const hash = createHash('sha256');
  let [records, bytes] = [0, 0];

  async function* lines(): AsyncIterable<string> {
    for await (const page of pages) {
      records += page.length;
      if (page.length > 0) yield page.map((record) => `${JSON.stringify(record)}\n`).join('');
    }
  }
  async function* measured(): AsyncIterable<Buffer> {
    const gzip = pipeline(lines(), createGzip({ level: 3, chunkSize: CHUNK_BYTES }), leaveToReader);
    for await (const chunk of gzip as AsyncIterable<Buffer>) {
      hash.update(chunk);
      bytes += chunk.length;
      yield chunk;
    }
  }

  await place.write(datasetPath(name, dataset), Readable.from(measured()));
  return { dataset, records, bytes, sha256: hash.digest('hex') };
}

async function* checkedChunks(place: Place, name: string, file: DatasetFile): AsyncIterable<Buffer> {
  const path = datasetPath(name, file.dataset);
  const hash = createHash('sha256');
  for await (const chunk of (await place.read(path)) as AsyncIterable<Buffer>) {
    hash.update(chunk);
    yield chunk;
  }
  if (hash.digest('hex') !== file.sha256) throw new ChecksumError(`${path} fails its checksum`);
}

export class ChecksumError extends OperatorError {}

export async function verifyDatasetFile(place: Place, name: string, file: DatasetFile): Promise<void> {
  await finished(Readable.from(checkedChunks(place, name, file)).resume());
}

export async function* readDatasetFile(
  place: Place,
  name: string,
  file: DatasetFile,
  pageSize: number,
): AsyncIterable<unknown[]> {
  const gunzip = pipeline(
    checkedChunks(place, name, file),
    createGunzip({ chunkSize: CHUNK_BYTES }),
    leaveToReader,
  );
  let page: unknown[] = [];
  let [characters, unended] = [0, ''];
  // Not readline, which in newer Node also splits at U+2028, a character that JSON leaves as it is.
  for await (const text of gunzip.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = (unended + text).split('\n');
    unended = lines.pop() ?? '';
    for (const line of lines) {
      characters += line.length;
      if (page.push(JSON.parse(line)) < pageSize && characters < MAX_PAGE_CHARACTERS) continue;
      yield page;
      [page, characters] = [[], 0];
    }
  }
  if (page.length > 0) yield page;
}
