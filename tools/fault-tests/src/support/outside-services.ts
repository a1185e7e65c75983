import { resolve } from 'node:path';
import { freePort, LOOPBACK, type ServerProcess, type Site } from '@shorthop/cluster';
import type { TestSettings } from '@shorthop/testing';

/** A mail server and a stand-in for Web Risk, in a process of their own so that they can be killed and frozen. */
export async function defineOutsideServices(site: Site): Promise<ServerProcess & { settings: TestSettings }> {
  const [smtpPort, webRiskPort] = [String(await freePort()), String(await freePort())];
  const webRiskUrl = `http://${LOOPBACK}:${webRiskPort}`;
  const script = resolve('tools/fault-tests/src/support/outside-services-main.ts');
  const server = site.define(site.folder('outside'), {
    command: [process.execPath, '--import', 'tsx', script, smtpPort, webRiskPort],
    check: async () => (await fetch(webRiskUrl)).text(),
  });
  const settings = {
    SMTP_URL: `smtp://${LOOPBACK}:${smtpPort}`,
    MAIL_FROM: 'links@example.com',
    WEB_RISK_KEY: 'key',
    WEB_RISK_URL: webRiskUrl,
  };
  return Object.assign(server, { settings });
}
