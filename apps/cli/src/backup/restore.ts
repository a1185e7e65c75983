import { OperatorError, type Dataset } from '@shorthop/platform';
import { findChecksumFault, readDatasetFile } from './dataset-files';
import { listBackups } from './inventory';
import { datasetsInUse, type BackupContext } from './context';
import type { DatasetFile, Manifest } from './manifest';
import { withProgress } from './progress';

interface RestoreOptions {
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
  { location, print }: BackupContext,
  name: string | undefined,
): Promise<{ newest: Manifest; chain: Manifest[] }> {
  const backups = await listBackups(location);
  const backup = backups.findLast((one) =>
    name === undefined ? one.state !== 'unfinished' : one.name === name,
  );
  if (backup === undefined || backup.state === 'unfinished') {
    throw new OperatorError(
      `${location.name} holds no finished backup${name === undefined ? '' : ` named ${name}`}.`,
    );
  }
  if (backup.state === 'damaged') throw refusal(`The backup ${backup.name} ${backup.fault}`);
  const passedOver = backups.filter((one) => name === undefined && one.name > backup.name);
  for (const one of passedOver) {
    const why = one.state === 'unfinished' ? 'was never finished' : 'is older than its date says';
    print(`Passing over ${one.name}, which ${why}.`);
  }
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
  { maintenance, datasets }: BackupContext,
  asked: string | undefined,
): Promise<string | undefined> {
  const interrupted = await maintenance.restoring();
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

export async function restore(context: BackupContext, options: RestoreOptions): Promise<Manifest> {
  const { location, maintenance, print } = context;
  const { newest, chain } = await findChain(context, await checkStores(context, options.name));
  const steps = stepsOf(chain, context.datasets);

  for (const manifest of chain) {
    print(`Checking ${manifest.name}`);
    const fault = await findChecksumFault(location, manifest);
    if (fault !== null) throw refusal(`The backup is damaged: ${fault}`);
  }
  // Also done before loading, so that a cache that cannot be reached fails the restore early.
  await options.forgetCachedLinks();

  await maintenance.recordRestoring(newest.name);
  for (const [index, { name, file, dataset }] of steps.entries()) {
    if (name !== steps[index - 1]?.name) print(`Loading ${name}`);
    const pages = readDatasetFile(location, name, file, options.pageSize);
    for await (const page of withProgress(pages, context, dataset.name, file.records))
      await dataset.load(page);
  }
  await options.forgetCachedLinks();
  await maintenance.recordRestoring(null);
  return newest;
}
