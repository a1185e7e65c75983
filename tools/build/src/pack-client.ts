import { execFileSync } from 'node:child_process';
import { copyFile, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import manifest from '../../../package.json';

// Packs @shorthop/client as a tarball, into the folder that the argument names or else this one.
// The workspace's package.json points at the TypeScript sources, so the tarball gets one of its own.

const ENTRY = 'libs/client/src/index.ts';
const FOLDER = 'libs/client/dist';

async function writeDeclarations(): Promise<void> {
  execFileSync('npx', ['tsc', '-p', 'libs/client/tsconfig.declarations.json'], { stdio: 'inherit' });
  // Under Node's own module resolution, a relative import needs its extension.
  for (const name of await readdir(FOLDER, { recursive: true })) {
    if (!name.endsWith('.d.ts')) continue;
    const text = await readFile(join(FOLDER, name), 'utf8');
    await writeFile(join(FOLDER, name), text.replace(/(from '\.[^']+)'/g, "$1.js'"));
  }
}

await rm(FOLDER, { recursive: true, force: true });
await build({ entryPoints: [ENTRY], outdir: FOLDER, bundle: true, format: 'esm', target: 'es2022' });
await writeDeclarations();
await copyFile('docs/client.md', join(FOLDER, 'README.md'));

const published = {
  name: '@shorthop/client',
  version: manifest.version,
  description: "A typed client for Shorthop's API",
  type: 'module',
  types: './index.d.ts',
  exports: { '.': { types: './index.d.ts', default: './index.js' } },
  sideEffects: false,
  engines: manifest.engines,
};
await writeFile(join(FOLDER, 'package.json'), JSON.stringify(published, null, 2));
execFileSync('npm', ['pack', '--silent', '--pack-destination', resolve(process.argv[2] ?? '.')], {
  cwd: FOLDER,
  stdio: 'inherit',
});
