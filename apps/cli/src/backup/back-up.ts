import { Readable } from 'node:stream';
import { DAY_MS, messageOf, MINUTE_MS, OperatorError } from '@shorthop/platform';
import { writeDatasetFile } from './dataset-files';
import { listBackups, markUnfinished, removeBackup, type Backup } from './inventory';
import { datasetsInUse, type Job } from './job';
import { refuseUnfinishedRestore } from './ledger/ledger';
import { FORMAT, printManifest, type Manifest } from './manifest';
import { backupName, MANIFEST, startOf, UNFINISHED } from './names';
import { withProgress } from './progress';
import { expiredBackups, type Retention } from './retention';

/** A write is stamped before it lands, and by another machine's clock. */
const OVERLAP_MS = MINUTE_MS;
/** Without an end to each chain, retention could never remove anything. */
const LONGEST_CHAIN_MS = 7 * DAY_MS;

async function whyFull(
  { ledger, place, datasets, clock }: Job,
  newest: Backup | undefined,
): Promise<string | null> {
  if (newest === undefined) return 'there is none to build on';
  if (newest.state !== 'complete') return `${newest.name} is damaged`;
  if ((await ledger.lastBackupTo(place.name)) !== newest.name)
    return `these stores did not put ${newest.name} there`;
  const {
    chain: [base = newest.manifest],
    manifest,
  } = newest;
  if (clock() - startOf(base.name) >= LONGEST_CHAIN_MS) return 'the last one is a week old';
  const isAlike =
    manifest.format === FORMAT &&
    datasets.every(({ name }) => manifest.files.some(({ dataset }) => dataset === name));
  return isAlike ? null : 'the last one is from another release';
}

/** On a new machine, a scheduled backup may run before the restore does. */
async function refuseToHide({ datasets, place }: Job, newest: Backup | undefined): Promise<void> {
  if (
    newest?.state !== 'complete' ||
    newest.chain.every(({ files }) => files.every(({ records }) => records === 0))
  )
    return;
  if ((await datasetsInUse(datasets)).length > 0) return;
  throw new OperatorError(
    `The stores are empty, and a backup of them would hide ${newest.name} in ${place.name}. Restore it, or back up to another place.`,
  );
}

async function write(job: Job, name: string, parent: string | null): Promise<Manifest> {
  const { place, datasets } = job;
  const manifest: Manifest = { format: FORMAT, name, parent, files: [] };
  await markUnfinished(place, name);
  // Links before accounts, so that the owner of a link made meanwhile is there too.
  for (const kind of ['changes', 'whole']) {
    for (const dataset of datasets.filter((one) => one.kind === kind)) {
      const changedSince = parent !== null && kind === 'changes' ? startOf(parent) - OVERLAP_MS : null;
      const pages = withProgress(dataset.dump(changedSince), job, dataset.name);
      manifest.files.push(await writeDatasetFile(place, name, dataset.name, pages));
    }
  }
  await place.write(`${name}/${MANIFEST}`, Readable.from([Buffer.from(printManifest(manifest))]));
  return manifest;
}

export async function backUp(
  job: Job,
  options: { incremental: boolean; retention: Retention },
): Promise<Manifest> {
  const { place, ledger, clock, say } = job;
  await refuseUnfinishedRestore(ledger);
  const newest = (await listBackups(place)).findLast(({ state }) => state !== 'unfinished');
  await refuseToHide(job, newest);
  if (newest && startOf(newest.name) >= clock()) {
    throw new OperatorError(
      `${newest.name} in ${place.name} is dated in the future, so a restore would prefer it. Check this machine's clock.`,
    );
  }
  const reason = options.incremental ? await whyFull(job, newest) : null;
  if (reason !== null) say(`Making a full backup, since ${reason}.`);
  const parent = options.incremental && reason === null && newest ? newest.name : null;

  const name = backupName(clock(), parent === null);
  say(`Writing ${name}`);
  const manifest = await write(job, name, parent).catch(async (error: unknown) => {
    // What cannot be removed now is marked as unfinished, and a later backup removes it.
    await removeBackup(place, name).catch(() => undefined);
    throw error;
  });
  await place.remove(`${name}/${UNFINISHED}`);
  // A full disk is when a backup matters most.
  await ledger.recordBackup(place.name, name, clock()).catch((error: unknown) => {
    say(`The stores could not note this backup (${messageOf(error)}), so the next one will be full.`);
  });

  const backups = await listBackups(place);
  for (const backup of backups)
    if (backup.state === 'damaged') say(`${backup.name} ${backup.fault}; it is left for you to remove.`);
  for (const expired of expiredBackups(backups, options.retention, clock())) {
    await removeBackup(place, expired);
    say(`Removed ${expired}`);
  }
  return manifest;
}
