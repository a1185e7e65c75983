import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { REFERRER_LINES, USER_AGENTS, visitorAddresses, type AddressMix } from './visitors';

export interface WrkLoad {
  seconds: number;
  connections: number;
  links: number;
  /** `skewed` sends four fifths of visits to a fifth of the links. `once` uses each code after `links`, and each address, once. */
  pattern?: 'even' | 'skewed' | 'once';
  firstFlooder?: number;
  mix?: AddressMix;
  /** A folder for the lists that wrk chooses from. */
  scratch: string;
}

export interface WrkResult {
  requests: number;
  seconds: number;
  p99Ms: number;
  /** Failed connections, timeouts, and statuses from 400 up. */
  errors: number;
}

const SCRIPT = fileURLToPath(new URL('visits.lua', import.meta.url));

/** As many visits as the server will take. */
export async function runWrk(url: string, load: WrkLoad): Promise<WrkResult> {
  const { seconds, connections, links, pattern = 'even', firstFlooder = 0, mix = 'mixed' } = load;
  const files = await Promise.all(
    [visitorAddresses(mix), USER_AGENTS, REFERRER_LINES].map(async (lines, index) => {
      const file = join(load.scratch, `wrk-${index}.txt`);
      await writeFile(file, `${lines.join('\n')}\n`);
      return file;
    }),
  );
  const flags = ['-t1', `-c${connections}`, `-d${seconds}s`, '--timeout', '5s', '-s', SCRIPT];
  const args = [pattern, links, firstFlooder, ...files].map(String);
  const { stdout } = await promisify(execFile)('wrk', [...flags, url, '--', ...args]);
  return JSON.parse(stdout.slice(stdout.lastIndexOf('{'))) as WrkResult;
}
