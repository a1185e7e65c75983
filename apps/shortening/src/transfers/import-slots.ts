import { MAX_IMPORT_BYTES, Problem } from '@shorthop/contracts';
import { createByteBudget, createFairQueue, type Requester, type Reservation } from '@shorthop/platform';

const MAX_OPEN_PER_ACCOUNT = 3;
const MAX_DISK_BYTES = 16 * MAX_IMPORT_BYTES;
/** Each upload counts for this much from its start, which bounds the number of open files too. */
const BYTES_PER_OPEN_FILE = MAX_DISK_BYTES / 1000;
const SMALL_FILE_BYTES = 1024 * 1024;
const RETRY = { retryAfterSeconds: 10 };

export interface ImportSlot {
  /** The upload's room on disk. */
  disk: Reservation;
  /** Waits for the import's turn. Its upload is in by then, so a slow one holds nobody up. */
  run<T>(fileBytes: number, work: () => Promise<T>): Promise<T>;
  close(): void;
}

/** Opens a slot for one import, or refuses. `onEvicted` is called if its upload has to give way to others. */
export type OpenImportSlot = (requester: Requester, onEvicted: (problem: Problem) => void) => ImportSlot;

/** Shares among accounts the disk that uploads fill, and the memory and time that imports take. */
export function createImportSlots(): OpenImportSlot {
  const openByAccount = new Map<string, number>();
  const reserveDisk = createByteBudget(MAX_DISK_BYTES);
  const queue = {
    name: 'its queue of imports',
    concurrency: 2,
    concurrencyPerRequester: 1,
    maxWaiting: 1000,
  };
  // Apart, so that a file of a few rows does not wait minutes for files of a million.
  const [smallFiles, largeFiles] = [createFairQueue(queue), createFairQueue(queue)];

  function countOpen(accountId: string, change: number): void {
    const open = (openByAccount.get(accountId) ?? 0) + change;
    if (open > MAX_OPEN_PER_ACCOUNT) {
      const detail = `You have ${MAX_OPEN_PER_ACCOUNT} imports under way. Wait for one to end.`;
      throw new Problem('rate_limited', detail, RETRY);
    }
    if (open === 0) openByAccount.delete(accountId);
    else openByAccount.set(accountId, open);
  }

  return (requester, onEvicted) => {
    countOpen(requester.key, 1);
    const disk = reserveDisk(requester.key, () =>
      onEvicted(new Problem('unavailable', 'Shorthop is busy with other imports. Try again shortly.', RETRY)),
    );
    disk.add(BYTES_PER_OPEN_FILE);
    return {
      disk,
      run(fileBytes, work) {
        disk.pin();
        return (fileBytes <= SMALL_FILE_BYTES ? smallFiles : largeFiles)(requester, work);
      },
      close() {
        disk.release();
        countOpen(requester.key, -1);
      },
    };
  };
}
