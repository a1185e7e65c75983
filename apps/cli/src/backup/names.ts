import { toRfc3339 } from '@shorthop/platform';

// A backup is a folder named like 20300131T090000.000Z-full, after the time at which it started.

const NAME = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d\.\d{3})Z-(?:full|incremental)$/;

export const MANIFEST = 'manifest.json';
/** Present while a backup is being written or removed. It tells such a backup from one that lost its manifest. */
export const UNFINISHED = 'unfinished';

export function backupName(startedAt: number, isFull: boolean): string {
  return `${toRfc3339(startedAt).replace(/[-:]/g, '')}-${isFull ? 'full' : 'incremental'}`;
}

export function startOf(name: string): number {
  return Date.parse(name.replace(NAME, '$1-$2-$3T$4:$5:$6Z'));
}

export function isBackupName(name: string): boolean {
  return NAME.test(name) && !Number.isNaN(startOf(name));
}

export function datasetPath(name: string, dataset: string): string {
  return `${name}/${dataset}.jsonl.gz`;
}
