import { setTimeout as sleep } from 'node:timers/promises';
import { openDuckDbStorage } from '@shorthop/analytics/duckdb';
import { mongoSchemas, openMongoStorage } from '@shorthop/analytics/mongo';
import type { ClickBatch } from '@shorthop/contracts';
import { DAY_MS, MINUTE_MS, toRfc3339 } from '@shorthop/platform';
import { connectMongo } from '@shorthop/platform/mongo';
import { eventually } from '@shorthop/testing';
import type { Prepared } from '../subjects/embedded';
import type { Instance } from '../subjects/instance';
import { inBatches, YEAR_MS, yearOfClicks } from './made-up-clicks';

type ClickStore = ReturnType<typeof openMongoStorage>['stores']['clicks'];

const CLICKS_A_WRITE = 10_000;
/** A cluster's summaries are computed once late clicks have paused for two seconds. */
const UNTIL_UPKEEP_MS = 2500;

/** A query string that covers every seeded click, in days of a zone that has summer time. */
export function seededYear(): string {
  return `tz=Europe/Berlin&from=${toRfc3339(Date.now() - YEAR_MS - DAY_MS).slice(0, 10)}`;
}

/** Writes straight to the store, through the code that analytics writes with, and finishes its upkeep. */
async function seedYear(store: ClickStore, ownerId: string, links: number, count: number): Promise<void> {
  let waiting: ClickBatch[] = [];
  let waitingClicks = 0;
  for (const batch of inBatches(yearOfClicks(ownerId, links, count, Date.now() - MINUTE_MS))) {
    waiting.push(batch);
    waitingClicks += batch.columns.link.length;
    if (waitingClicks < CLICKS_A_WRITE) continue;
    await eventually(() => store.append(waiting));
    [waiting, waitingClicks] = [[], 0];
  }
  await eventually(() => store.append(waiting));
  await sleep(UNTIL_UPKEEP_MS);
  while (await eventually(() => store.maintain(Date.now())));
}

export async function seedEmbeddedClicks(
  { dataDir, owner }: Prepared,
  links: number,
  count: number,
): Promise<void> {
  const storage = openDuckDbStorage(dataDir);
  await seedYear(storage.stores.clicks, owner.id, links, count).finally(() => storage.close());
}

export async function seedClusterClicks(
  { settings, owner }: Instance,
  links: number,
  count: number,
): Promise<void> {
  const mongo = connectMongo({ url: String(settings.MONGO_URL), schemas: mongoSchemas });
  await seedYear(openMongoStorage(mongo).stores.clicks, owner.id, links, count).finally(() => mongo.close());
}
