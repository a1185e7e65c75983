import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from '../figures';

const MICROSECONDS_A_TICK = 10_000;
const IDLE_CHECK_MS = 500;

/** Empty if the process has just ended, or `pid` is no process. */
function nameOf(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/comm`, 'utf8').trim();
  } catch {
    return '';
  }
}

/** Every such process on the machine, which is meant to be running nothing else. */
export function pidsNamed(...names: string[]): number[] {
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => names.includes(nameOf(pid)));
}

/** User and system time of all threads so far. */
export function cpuMicroseconds(pids: number[]): number {
  const ticks = pids.flatMap((pid) => {
    const afterName = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1) ?? '';
    return afterName.split(' ').slice(11, 13).map(Number);
  });
  return sum(ticks) * MICROSECONDS_A_TICK;
}

/** Waits, for a minute at most, until these processes use under a fifth of a core. */
export async function untilIdle(pids: number[]): Promise<void> {
  for (let check = 0; check < 60_000 / IDLE_CHECK_MS; check += 1) {
    const before = cpuMicroseconds(pids);
    await sleep(IDLE_CHECK_MS);
    if (cpuMicroseconds(pids) - before < (IDLE_CHECK_MS * 1000) / 5) return;
  }
}

/** `VmRSS` is all that is resident, and `VmHWM` its peak. `RssAnon` leaves out mapped files, which the kernel can take back. */
export function memoryMegabytes(pids: number[], field: 'VmRSS' | 'VmHWM' | 'RssAnon'): number {
  const kilobytes = pids.map((pid) => {
    const status = readFileSync(`/proc/${pid}/status`, 'utf8');
    return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]);
  });
  return sum(kilobytes) / 1024;
}

/** The most heap and buffers held while `work` runs. */
export async function peakMegabytes(pids: number[], work: Promise<unknown>): Promise<number> {
  let peak = memoryMegabytes(pids, 'RssAnon');
  const sampler = setInterval(() => (peak = Math.max(peak, memoryMegabytes(pids, 'RssAnon'))), 200);
  await work.finally(() => clearInterval(sampler));
  return peak;
}
