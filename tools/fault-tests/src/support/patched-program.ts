import assert from 'node:assert';
import { readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { shorthopBin } from '@shorthop/testing';

/** Copies the built program into `folder` with one piece of text replaced, and resolves to its entry point. */
export async function patchedProgram(folder: string, text: string, replacement: string): Promise<string> {
  const built = dirname(shorthopBin());
  let occurrences = 0;
  for (const name of (await readdir(built)).filter((file) => file.endsWith('.js'))) {
    const pieces = (await readFile(join(built, name), 'utf8')).split(text);
    occurrences += pieces.length - 1;
    await writeFile(join(folder, name), pieces.join(replacement));
  }
  assert.equal(occurrences, 1, `the program should hold "${text}" once`);
  await writeFile(join(folder, 'package.json'), '{"type":"module"}');
  await symlink(resolve('node_modules'), join(folder, 'node_modules'));
  return join(folder, basename(shorthopBin()));
}
