import { accessSync, constants, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { messageOf, OperatorError } from '@shorthop/platform';

export function unwritable(dataDir: string, error: unknown): OperatorError {
  return new OperatorError(`SHORTHOP_DATA_DIR: cannot write to ${dataDir} (${messageOf(error)})`);
}

export function makeDataDir(dataDir: string): void {
  // The files hold password hashes and private links.
  process.umask(0o077);
  try {
    mkdirSync(dataDir, { recursive: true });
    accessSync(dataDir, constants.W_OK);
  } catch (error) {
    throw unwritable(dataDir, error);
  }
}

/** Renames a finished draft, so that a crash leaves no half-written file. */
export function writeAtomically(file: string, text: string): void {
  const draft = `${file}.${process.pid}.draft`;
  try {
    writeFileSync(draft, text, { flush: true });
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
