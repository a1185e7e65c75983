import { OperatorError, type Dataset } from '@shorthop/platform';
import { ChecksumError, readDatasetFile, verifyDatasetFile } from './dataset-files';
import { listBackups } from './inventory';
import { datasetsInUse, type Job } from './job';
import type { DatasetFile, Manifest } from './manifest';
import { withProgress } from './progress';

export interface RestoreOptions {
  /** By default the newest. */
  name: string | undefined;
  pageSize: number;
  forgetCachedLinks(): Promise<void>;
}

interface Step {
  name: string;
  file: DatasetFile;
  dataset: Dataset;
}

function refusal(fault: string): OperatorError {
  return new OperatorError(
    `${fault}. Nothing was written. To restore an earlier backup, name it with --backup.`,
  );
}

async function findChain(
  { place, say }: Job,
  name: string | undefined,
): Promise<{ newest: Manifest; chain: Manifest[] }> {
  const backups = await listBackups(place);
  const backup = backups.findLast((one) =>
    name === undefined ? one.state !== 'unfinished' : one.name === name,
  );
  if (backup === undefined || backup.state === 'unfinished') {
    throw new OperatorError(
      `${place.name} holds no finished backup${name === undefined ? '' : ` named ${name}`}.`,
    );
  }
  if (backup.state === 'damaged') throw refusal(`The backup ${backup.name} ${backup.fault}`);
  const passedOver = name === undefined ? backups.filter((one) => one.name > backup.name) : [];
  for (const one of passedOver) say(`Passing over ${one.name}, which was never finished.`);
  return { newest: backup.manifest, chain: backup.chain };
}

function stepsOf(chain: Manifest[], datasets: Dataset[]): Step[] {
  return chain.flatMap(({ name, files }, index) =>
    files.flatMap((file) => {
      const dataset = datasets.find((one) => one.name === file.dataset);
      if (!dataset)
        throw refusal(`The backup ${name} holds ${file.dataset}, which only a newer Shorthop can restore`);
      return dataset.kind === 'changes' || index === chain.length - 1 ? { name, file, dataset } : [];
    }),
  );
}

/** Loading a record twice does no harm, so an interrupted restore of the same backup just starts over. */
async function checkStores(
  { ledger, datasets }: Job,
  asked: string | undefined,
): Promise<string | undefined> {
  const interrupted = await ledger.restoring();
  if (interrupted === null) {
    const inUse = await datasetsInUse(datasets);
    if (inUse.length === 0) return asked;
    throw new OperatorError(
      `The stores are not empty: they hold ${inUse.join(', ')}. Restore into a new data folder or database.`,
    );
  }
  if (asked === undefined || asked === interrupted) return interrupted;
  throw new OperatorError(
    `The stores hold part of ${interrupted}. Finish that restore, or use a new data folder or database.`,
  );
}

export async function restore(job: Job, options: RestoreOptions): Promise<Manifest> {
  const { place, ledger, say } = job;
  const { newest, chain } = await findChain(job, await checkStores(job, options.name));
  const steps = stepsOf(chain, job.datasets);

  for (const { name, files } of chain) {
    say(`Checking ${name}`);
    for (const file of files) {
      await verifyDatasetFile(place, name, file).catch((error: unknown) => {
        throw error instanceof ChecksumError ? refusal(`The backup is damaged: ${error.message}`) : error;
      });
    }
  }
  // Now too, to learn before the long part that the cache cannot be reached.
  await options.forgetCachedLinks();

  await ledger.recordRestoring(newest.name);
  for (const [index, { name, file, dataset }] of steps.entries()) {
    if (name !== steps[index - 1]?.name) say(`Loading ${name}`);
    const pages = readDatasetFile(place, name, file, options.pageSize);
    for await (const page of withProgress(pages, job, dataset.name, file.records)) await dataset.load(page);
  }
  await options.forgetCachedLinks();
  await ledger.recordRestoring(null);
  return newest;
}
