import type { Figure } from './figures';
import type { Options } from './options';

export interface Run extends Options {
  /** An empty folder that is deleted afterwards. */
  scratch: string;
  /** Runs when the scenario ends, however it ends, latest first. */
  defer: (cleanUp: () => unknown) => void;
  /** Called between a long seeding and the measuring. With `--wait-for`, it waits there. */
  seeded: () => Promise<void>;
}

export interface Scenario {
  about: string;
  measure(run: Run): Promise<Figure[]>;
}
