import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { destinationAt } from '../load/traffic';
import { titleAt } from './links';

const ROWS_A_WRITE = 1000;

function* chunksOf(rows: number): Generator<string> {
  yield 'keyword,url,title,timestamp,clicks\n';
  for (let start = 0; start < rows; start += ROWS_A_WRITE) {
    const indexes = Array.from(
      { length: Math.min(ROWS_A_WRITE, rows - start) },
      (_, offset) => start + offset,
    );
    yield indexes
      .map(
        (index) =>
          `old${index.toString(36)},${destinationAt(index)},${titleAt(index)},2024-03-15 10:30:00,${index % 500}\n`,
      )
      .join('');
  }
}

/** A table as YOURLS exports it. */
export async function writeImportFile(folder: string, rows: number): Promise<string> {
  const file = join(folder, 'links.csv');
  await writeFile(file, chunksOf(rows));
  return file;
}
