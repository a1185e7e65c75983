import type { Solution } from 'altcha-lib/types';
import { api } from '../api/client';

/** Fetches a proof-of-work challenge and solves it in a worker, giving what a create sends as `challenge`. */
export async function solvedChallenge(): Promise<string> {
  const challenge = await api.getChallenge();
  const worker = new Worker(new URL('./solver.worker.ts', import.meta.url), { type: 'module' });
  const solution = await new Promise<Solution | null>((resolve) => {
    worker.onmessage = ({ data }: MessageEvent<Solution | null>) => resolve(data);
    worker.onerror = () => resolve(null);
    worker.postMessage(challenge);
  });
  worker.terminate();
  if (!solution)
    throw new Error('This browser could not finish the check against bots. Try again, or sign in.');
  return btoa(JSON.stringify({ challenge, solution }));
}
