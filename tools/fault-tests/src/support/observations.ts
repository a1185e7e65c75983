import assert from 'node:assert';
import { until, type Breakable } from '@shorthop/cluster';
import type { Client } from './client';
import { statusesOf } from './history';
import { times } from './traffic';

export interface Fault {
  name: 'killed' | 'frozen';
  begin(part: Breakable): Promise<void>;
  end(part: Breakable): Promise<void>;
}

export const faults: Fault[] = [
  { name: 'killed', begin: (part) => part.kill(), end: (part) => part.start() },
  { name: 'frozen', begin: async (part) => part.freeze(), end: async (part) => part.thaw() },
];

/** The statuses that each kind of request gets. */
export type Observation = Record<'visits' | 'creates' | 'edits', number[]>;

export const ALL_WELL: Observation = { visits: [302], creates: [201], edits: [200] };

/** One visit, one create and one edit for each of these links, all at once, so that every instance gets some. */
export async function observe(client: Client, codes: string[]): Promise<Observation> {
  const [visits, creates, edits] = await Promise.all([
    Promise.all(codes.map((code) => client.visit(code))),
    times(codes.length, () => client.create()),
    Promise.all(codes.map((code) => client.edit(code))),
  ]);
  return { visits: statusesOf(visits), creates: statusesOf(creates), edits: statusesOf(edits) };
}

export async function untilAllWell(client: Client, codes: string[]): Promise<void> {
  await until(async () => assert.deepEqual(await observe(client, codes), ALL_WELL));
}
