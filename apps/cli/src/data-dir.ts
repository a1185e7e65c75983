import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { messageOf, OperatorError, randomToken } from '@shorthop/platform';
import { MIN_SECRET_LENGTH } from './settings/server';

function unusable(dataDir: string, error: unknown): OperatorError {
  return new OperatorError(`SHORTHOP_DATA_DIR: cannot write to ${dataDir} (${messageOf(error)})`);
}

export function prepareDataDir(dataDir: string): void {
  // The files hold password hashes and private links.
  process.umask(0o077);
  try {
    mkdirSync(dataDir, { recursive: true });
    accessSync(dataDir, constants.W_OK);
  } catch (error) {
    throw unusable(dataDir, error);
  }
}

export function readOrMakeSecret(dataDir: string): string {
  const file = join(dataDir, 'secret');
  // Renaming a finished draft leaves no half-written secret after a crash.
  const draft = `${file}.draft`;
  let secret: string;
  try {
    if (!existsSync(file)) {
      writeFileSync(draft, `${randomToken()}\n`, { flush: true });
      renameSync(draft, file);
    }
    secret = readFileSync(file, 'utf8').trim();
  } catch (error) {
    throw unusable(dataDir, error);
  }
  if (secret.length >= MIN_SECRET_LENGTH) return secret;
  throw new OperatorError(`${file} is under ${MIN_SECRET_LENGTH} characters; remove it to get a new secret`);
}
