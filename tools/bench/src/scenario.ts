import type { Figure } from './figures';
import type { Options } from './options';

export interface Run extends Options {
  /** An empty folder that is deleted afterwards. */
  scratch: string;
  /** Runs when the scenario ends, however it ends, latest first. */
  defer: (cleanUp: () => unknown) => void;
}

export interface Scenario {
  about: string;
  measure(run: Run): Promise<Figure[]>;
}
