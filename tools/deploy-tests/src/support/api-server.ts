import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { condaCommand, createSecurity, freePort, LOOPBACK, type Site } from '@shorthop/cluster';
import supertest from 'supertest';
import { kubectlCommand } from './manifests';
import { run } from './programs';

/** Hands `items` to kubectl on standard input. A warning fails it, as an error does. */
export type Kubectl = (args: string[], items: object[]) => Promise<string>;

async function startEtcd(site: Site): Promise<string> {
  const folder = site.folder('etcd');
  const newUrl = async (): Promise<string> => `http://${LOOPBACK}:${await freePort()}`;
  const [url, peerUrl] = [await newUrl(), await newUrl()];
  const etcd = site.define(folder, {
    command: [
      ...(await condaCommand('etcd', 'etcd')),
      ...[`--data-dir=${join(folder, 'data')}`, `--listen-peer-urls=${peerUrl}`],
      ...[`--listen-client-urls=${url}`, `--advertise-client-urls=${url}`],
    ],
    check: () => supertest(url).get('/health').expect(200),
  });
  await etcd.start();
  return url;
}

/** A real API server with no controller or node, so it judges and stores objects and runs nothing. */
export async function startApiServer(site: Site): Promise<Kubectl> {
  const folder = site.folder('kube-apiserver');
  const [etcd, { certificate, certificateFile, keyPairFile }, apiServer, kubectl] = await Promise.all([
    startEtcd(site),
    createSecurity(site),
    condaCommand('kubernetes-server', 'kube-apiserver'),
    kubectlCommand(),
  ]);
  const port = await freePort();
  const url = `https://${LOOPBACK}:${port}`;
  const token = randomBytes(16).toString('hex');
  const tokens = join(folder, 'tokens.csv');
  writeFileSync(tokens, `${token},test,test,system:masters\n`);

  const server = site.define(folder, {
    command: [
      ...apiServer,
      ...[`--etcd-servers=${etcd}`, `--token-auth-file=${tokens}`, '--authorization-mode=RBAC'],
      ...[`--bind-address=${LOOPBACK}`, `--advertise-address=${LOOPBACK}`, `--secure-port=${port}`],
      ...[`--tls-cert-file=${certificateFile}`, `--tls-private-key-file=${keyPairFile}`],
      ...[`--service-account-key-file=${keyPairFile}`, `--service-account-signing-key-file=${keyPairFile}`],
      ...[`--service-account-issuer=${url}`, '--service-cluster-ip-range=10.96.0.0/24'],
      // No controller is there to make each namespace's default account.
      ...['--endpoint-reconciler-type=none', '--disable-admission-plugins=ServiceAccount'],
    ],
    check: () => supertest(url).get('/readyz').ca(certificate).auth(token, { type: 'bearer' }).expect(200),
  });
  await server.start();

  const access = [`--server=${url}`, `--token=${token}`, `--certificate-authority=${certificateFile}`];
  return (args, items) =>
    run([...kubectl, ...access, '--warnings-as-errors', ...args, '--filename=-'], {
      env: { HOME: folder, PATH: process.env.PATH },
      // Not as one List, whose fields kubectl would check itself instead of asking the server.
      input: items.map((item) => JSON.stringify(item)).join('\n'),
    });
}
