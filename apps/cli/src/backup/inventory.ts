import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { parseManifest, type Manifest } from './manifest';
import { datasetPath, isBackupName, MANIFEST, UNFINISHED } from './names';
import type { Place } from './places/place';

/** A backup as its manifest and the sizes of its files show it. Checksums are left to a restore. */
export type Backup = { name: string } & (
  | { state: 'unfinished' }
  | { state: 'damaged'; fault: string }
  /** `chain` runs from a full backup to this one. */
  | { state: 'complete'; manifest: Manifest; chain: Manifest[] }
);

async function inspect(
  place: Place,
  name: string,
  sizes: Map<string, number>,
  earlier: Backup[],
): Promise<Backup> {
  const damaged = (fault: string): Backup => ({ name, state: 'damaged', fault });
  if (!sizes.has(`${name}/${MANIFEST}`)) {
    return sizes.has(`${name}/${UNFINISHED}`) ? { name, state: 'unfinished' } : damaged(`has no ${MANIFEST}`);
  }
  const manifest = parseManifest(await text(await place.read(`${name}/${MANIFEST}`)), name);
  if (typeof manifest === 'string') return damaged(manifest);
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

/** Oldest first. */
export async function listBackups(place: Place): Promise<Backup[]> {
  const sizes = await place.list();
  const names = new Set([...sizes.keys()].map((path) => path.slice(0, path.indexOf('/'))));
  const backups: Backup[] = [];
  for (const name of [...names].filter(isBackupName).sort())
    backups.push(await inspect(place, name, sizes, backups));
  return backups;
}

export async function markUnfinished(place: Place, name: string): Promise<void> {
  await place.write(
    `${name}/${UNFINISHED}`,
    Readable.from([Buffer.from('This backup is being written or removed.\n')]),
  );
}

/** In an order that leaves it unfinished, never damaged, if this is interrupted. */
export async function removeBackup(place: Place, name: string): Promise<void> {
  const paths = [...(await place.list()).keys()].filter((path) => path.startsWith(`${name}/`));
  const marker = `${name}/${UNFINISHED}`;
  if (paths.includes(`${name}/${MANIFEST}`)) await markUnfinished(place, name);
  await place.remove(`${name}/${MANIFEST}`);
  for (const path of paths.filter((path) => path !== marker)) await place.remove(path);
  await place.remove(marker);
}
