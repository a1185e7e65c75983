import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { OperatorError, randomToken } from '@shorthop/platform';
import { MIN_SECRET_LENGTH } from '../settings/server';
import { unwritable, writeAtomically } from './files';

export function readOrMakeSecret(dataDir: string): string {
  const file = join(dataDir, 'secret');
  let secret: string;
  try {
    if (!existsSync(file)) writeAtomically(file, `${randomToken()}\n`);
    secret = readFileSync(file, 'utf8').trim();
  } catch (error) {
    throw unwritable(dataDir, error);
  }
  if (secret.length >= MIN_SECRET_LENGTH) return secret;
  throw new OperatorError(`${file} is under ${MIN_SECRET_LENGTH} characters; remove it to get a new secret`);
}
