import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { Run } from '../scenario';

export interface Target {
  url: string;
  /** The processes that serve a redirect. */
  pids: number[];
}

/** The baseline: `node:http` over a Map, with no limits and no counting. */
export async function startBare({ links, defer }: Run): Promise<Target> {
  const child = fork(new URL('bare-server.ts', import.meta.url), [String(links)]);
  defer(() => child.kill());
  const [port] = (await once(child, 'message')) as [number];
  return { url: `http://127.0.0.1:${port}`, pids: [Number(child.pid)] };
}
