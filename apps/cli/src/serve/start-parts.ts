import type { RequestListener } from 'node:http';
import type { MessagePort } from 'node:worker_threads';
import type { Stoppable } from '@shorthop/platform';
import { expose, wrap, type Endpoint } from 'comlink';
import type { Settings } from '../settings/settings';
import { roleTable, type Keep, type PartName, type Services, type StartedPart } from './role-table';

/** One thread's share of a process. */
export interface ThreadPlan {
  settings: Settings;
  secret: string;
  parts: PartName[];
  /** A port to each part that runs on another thread. A call waits in it until that part has started. */
  callPorts: Map<PartName, MessagePort>;
  /** The other ends of the other threads' `callPorts`. */
  servePorts: [PartName, MessagePort][];
}

export function createStopStack(): Stoppable & { keep: Keep } {
  const stack: Stoppable[] = [];
  return {
    keep(kept) {
      if (kept) stack.push(kept);
      return kept;
    },
    async stop() {
      for (const kept of stack.reverse()) await kept.stop();
    },
  };
}

/** Starts this thread's parts. Resolves to what answers on the process's port, if this is the main thread. */
export async function startParts(plan: ThreadPlan, keep: Keep): Promise<() => RequestListener> {
  const { settings, secret, parts, callPorts, servePorts } = plan;
  const adapters = settings.isCluster
    ? (await import('./cluster')).clusterAdapters(settings, secret, keep)
    : (await import('./embedded')).embeddedAdapters(settings, keep);
  const started = new Map<PartName, StartedPart>();

  function reach<Name extends PartName>(name: Name): Services[Name] {
    const port = callPorts.get(name) as Endpoint | undefined;
    return (
      port ? wrap(port) : (started.get(name)?.service ?? adapters.peers?.connect(name))
    ) as Services[Name];
  }

  const canReach = (name: PartName): boolean =>
    callPorts.has(name) || started.has(name) || adapters.peers?.hasUrlOf(name) === true;

  const wiring = { settings, secret, adapters, keep, started, reach, canReach };
  for (const name of parts) started.set(name, await roleTable[name].start(wiring));
  for (const [name, port] of servePorts) expose(started.get(name)?.service, port);
  // A gateway's port is public, so it takes no calls for the roles beside it.
  return () => (started.get('front')?.listener ?? adapters.peers?.serve(started)) as RequestListener;
}
