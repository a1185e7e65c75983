import type { Clock, Dataset } from '@shorthop/platform';
import type { BackupLedger } from './ledger/ledger';
import type { Place } from './places/place';
import type { Say } from './progress';

/** What a backup or a restore works with. */
export interface Job {
  datasets: Dataset[];
  ledger: BackupLedger;
  place: Place;
  clock: Clock;
  say: Say;
}

export async function datasetsInUse(datasets: Dataset[]): Promise<string[]> {
  const areEmpty = await Promise.all(datasets.map((dataset) => dataset.isEmpty()));
  return datasets.filter((_, index) => !areEmpty[index]).map(({ name }) => name);
}
