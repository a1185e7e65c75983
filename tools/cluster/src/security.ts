import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from './install';
import { LOOPBACK } from './ports';
import type { Site } from './site';

/** What a server needs to demand TLS and a password, and a client to meet that. */
export interface Security {
  username: string;
  password: string;
  /** Self-signed, so it is also what clients trust. */
  certificateFile: string;
  certificate: string;
  /** The private key followed by the certificate. */
  keyPairFile: string;
}

export async function createSecurity(site: Site): Promise<Security> {
  const folder = site.folder('tls');
  const certificateFile = join(folder, 'certificate.pem');
  const keyPairFile = join(folder, 'key-pair.pem');
  await run('openssl', [
    ...['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '2', '-subj', '/CN=localhost'],
    ...[
      '-addext',
      `subjectAltName=DNS:localhost,IP:${LOOPBACK}`,
      '-keyout',
      keyPairFile,
      '-out',
      certificateFile,
    ],
  ]);
  const certificate = await readFile(certificateFile, 'utf8');
  await writeFile(keyPairFile, certificate, { flag: 'a' });
  // The punctuation shows whether clients decode a password that they take from a URL.
  const password = `${randomBytes(12).toString('hex')}@/:`;
  return { username: 'shorthop', password, certificateFile, certificate, keyPairFile };
}

/** The part of a URL between `//` and the host. */
export function userInfoOf(security?: Security): string {
  return security ? `${security.username}:${encodeURIComponent(security.password)}@` : '';
}
