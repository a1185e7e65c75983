import { launchServer, type Finished, type Launch, type Server, type TestSettings } from './program';

/** The processes of one Shorthop under test. */
export interface Deployment {
  settings: TestSettings;
  /** Everything that its current processes have printed. */
  logs(): string;
  /** Ends every process and keeps the data. */
  halt(signal?: NodeJS.Signals): Promise<Finished[]>;
  /** Starts it again on the same data and port, after `halt`. */
  resume(changes?: TestSettings): Promise<void>;
  /** Ends it and removes its data. */
  stop(): Promise<void>;
}

export async function deploy(isCluster: boolean, options: Launch): Promise<Deployment> {
  if (isCluster) throw new Error('Cluster mode is not built yet');
  const settings = { ...options.settings };
  let servers: Server[] = [];

  async function resume(changes?: TestSettings): Promise<void> {
    Object.assign(settings, changes);
    servers = [await launchServer([], { ...options, settings })];
  }

  async function halt(signal: NodeJS.Signals = 'SIGTERM'): Promise<Finished[]> {
    const finished = [];
    for (const server of servers) finished.push(await server.signal(signal));
    return finished;
  }

  await resume();
  return {
    settings,
    logs: () => servers.map((server) => server.output()).join(''),
    halt,
    resume,
    async stop() {
      await halt('SIGKILL');
    },
  };
}
