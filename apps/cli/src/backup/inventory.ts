import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { BackupLocation } from './locations/location';
import { parseManifest, type Manifest } from './manifest';
import { datasetPath, isBackupName, MANIFEST, UNFINISHED } from './names';

/** A backup as its manifest and the sizes of its files show it. `findChecksumFault` reads the files themselves. */
export type Backup = { name: string } & (
  | { state: 'unfinished' }
  | { state: 'damaged'; fault: string; manifest?: Manifest }
  /** `chain` runs from a full backup to this one. */
  | { state: 'complete'; manifest: Manifest; chain: Manifest[] }
);

type Sizes = Map<string, number>;

/** The backup's manifest, or the backup itself if it has none that can be used. */
async function readManifest(
  location: BackupLocation,
  name: string,
  sizes: Sizes,
): Promise<Manifest | Backup> {
  const damaged = (fault: string): Backup => ({ name, state: 'damaged', fault });
  if (!sizes.has(`${name}/${MANIFEST}`)) {
    return sizes.has(`${name}/${UNFINISHED}`) ? { name, state: 'unfinished' } : damaged(`has no ${MANIFEST}`);
  }
  const manifest = parseManifest(await text(await location.read(`${name}/${MANIFEST}`)), name);
  return typeof manifest === 'string' ? damaged(manifest) : manifest;
}

function inspect(manifest: Manifest, sizes: Sizes, earlier: Backup[]): Backup {
  const { name } = manifest;
  const damaged = (fault: string): Backup => ({ name, state: 'damaged', fault, manifest });
  for (const { dataset, bytes } of manifest.files) {
    const path = datasetPath(name, dataset);
    const size = sizes.get(path);
    if (size === undefined) return damaged(`lacks ${path}`);
    if (size !== bytes) return damaged(`has ${size} bytes in ${path}, not ${bytes}`);
  }
  if (manifest.parent === null) return { name, state: 'complete', manifest, chain: [manifest] };

  const parent = earlier.findLast((backup) => backup.name === manifest.parent);
  if (parent?.state === 'complete')
    return { name, state: 'complete', manifest, chain: [...parent.chain, manifest] };
  if (parent?.state !== 'damaged') return damaged(`builds on ${manifest.parent}, which is missing`);
  return damaged(
    parent.fault.startsWith('builds on') ? parent.fault : `builds on ${parent.name}, which ${parent.fault}`,
  );
}

/** In the order that they were made, which their names do not show if a clock was wrong. */
export async function listBackups(location: BackupLocation): Promise<Backup[]> {
  const sizes = await location.list();
  const names = new Set([...sizes.keys()].map((path) => path.slice(0, path.indexOf('/'))));
  const found: (Manifest | Backup)[] = [];
  for (const name of [...names].filter(isBackupName).sort())
    found.push(await readManifest(location, name, sizes));

  const ordered: (Manifest | Backup)[] = found
    .filter((one): one is Manifest => !('state' in one))
    .sort((a, b) => a.sequence - b.sequence);
  // One with no manifest goes after the last that has an earlier name and was not made later.
  for (const backup of found.filter((one) => 'state' in one)) {
    const previous = ordered.findLastIndex(
      (one) => one.name < backup.name && ('state' in one || !one.supersedes.includes(backup.name)),
    );
    ordered.splice(previous + 1, 0, backup);
  }

  const backups: Backup[] = [];
  for (const one of ordered) backups.push('state' in one ? one : inspect(one, sizes, backups));
  return backups;
}

/** What makes a new backup of this name come after all of these. */
export function positionAfter(backups: Backup[], name: string): Pick<Manifest, 'sequence' | 'supersedes'> {
  const manifestOf = (backup: Backup): Manifest | undefined =>
    'manifest' in backup ? backup.manifest : undefined;
  return {
    sequence: 1 + Math.max(0, ...backups.map((backup) => manifestOf(backup)?.sequence ?? 0)),
    supersedes: backups
      .filter((backup) => backup.name > name && !manifestOf(backup))
      .map((backup) => backup.name),
  };
}

export async function markUnfinished(location: BackupLocation, name: string): Promise<void> {
  await location.write(
    `${name}/${UNFINISHED}`,
    Readable.from([Buffer.from('This backup is being written or removed.\n')]),
  );
}

/** In an order that leaves it unfinished, never damaged, if this is interrupted. */
export async function removeBackup(location: BackupLocation, name: string): Promise<void> {
  const paths = [...(await location.list()).keys()].filter((path) => path.startsWith(`${name}/`));
  const marker = `${name}/${UNFINISHED}`;
  if (paths.includes(`${name}/${MANIFEST}`)) await markUnfinished(location, name);
  await location.remove(`${name}/${MANIFEST}`);
  for (const path of paths.filter((path) => path !== marker)) await location.remove(path);
  await location.remove(marker);
}
