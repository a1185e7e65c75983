import type { ImportEvent } from '@shorthop/contracts';
import type { Response } from 'express';

export const NDJSON = 'application/x-ndjson';
const PROGRESS_EVERY_MS = 200;

/** The answer starts with the first event, so a file that is refused whole still gets its status. */
export function createImportEvents(response: Response) {
  let lastProgressAt = -Infinity;

  function send(event: ImportEvent): void {
    if (!response.headersSent) {
      // nginx would otherwise hold the lines back until the end.
      response.set({ 'Content-Type': NDJSON, 'Cache-Control': 'no-store', 'X-Accel-Buffering': 'no' });
    }
    // JSON leaves these as they are, but some readers of lines split at them, as newer Node's does.
    const line = JSON.stringify(event).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');
    response.write(`${line}\n`);
  }

  return {
    progress: (done: number, total: number): void => {
      const isTooSoon = performance.now() - lastProgressAt < PROGRESS_EVERY_MS && done < total;
      if (isTooSoon || response.writableNeedDrain) return;
      lastProgressAt = performance.now();
      send({ progress: { done, total } });
    },
    end(event: ImportEvent): void {
      send(event);
      response.end();
    },
  };
}

export type ImportEvents = ReturnType<typeof createImportEvents>;
