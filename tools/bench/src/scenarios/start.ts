import { setTimeout as sleep } from 'node:timers/promises';
import { launch } from '@shorthop/testing';
import { inRounds, median, under } from '../figures';
import { codeAt } from '../load/traffic';
import type { Scenario } from '../scenario';
import { prepareEmbedded } from '../subjects/embedded';

const POLL_MS = 10;
const MAX_POLLS = 3000;

async function untilRedirected(url: string): Promise<void> {
  for (let poll = 0; poll < MAX_POLLS; poll += 1) {
    const response = await fetch(url, { redirect: 'manual' }).catch(() => null);
    if (response?.status === 302) return;
    await sleep(POLL_MS);
  }
  throw new Error('Shorthop never redirected.');
}

export const start: Scenario = {
  about: 'from starting the process to its first redirect, embedded',
  async measure(run) {
    const { settings } = await prepareEmbedded(run, run.links);
    const times = await inRounds(run.rounds, async () => {
      const startedAt = performance.now();
      const server = launch(['serve'], { settings });
      run.defer(() => server.signal('SIGKILL'));
      await untilRedirected(`http://127.0.0.1:${String(settings.PORT)}/${codeAt(0)}`);
      const tookMs = performance.now() - startedAt;
      await server.signal('SIGTERM');
      return tookMs;
    });
    return [under(1000, 'start to first redirect', median(times), 'ms')];
  },
};
