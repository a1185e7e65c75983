import { setImmediate as nextTurn } from 'node:timers/promises';
import type { LinkStore } from '@shorthop/links';
import { MINUTE_MS, SECOND_MS, type Clock } from '@shorthop/platform';
import type { JobStore } from '../jobs/job-store';
import type { Job } from '../jobs/jobs';
import { BLOCKLIST_POLL_MS, type BlocklistFiles } from './blocklist/blocklist';
import type { Blocklist } from './blocklist/combine';
import { hostOfEntry } from './blocklist/entries';
import { blocklistFindings, type BlockUnsafe } from './findings';

const NAME = 'scan for blocklisted links';
const HOSTS_A_QUERY = 500;
const LINKS_A_PAGE = 200;
const STEP_MS = SECOND_MS;
/** By then every instance has the new list, and every create that was checked against the old one is stored. */
const REPEAT_AFTER_MS = 2 * MINUTE_MS;

type Group = [bucket: number, digest: string][];

/** Kept in the store, so that a list which changed while no server ran is scanned too, and only where it changed. */
interface Progress {
  scanned: Record<number, { digest: string; repeatAt: number | null } | undefined>;
  /** Buckets whose links ran to more than one page. */
  unfinished: { group: Group; cursor: string } | null;
}

interface BlocklistScanParts {
  blocklists: BlocklistFiles;
  links: LinkStore;
  jobs: JobStore;
  blockUnsafe: BlockUnsafe;
  clock: Clock;
}

/** Changed buckets come before those that are only due their second scan. */
function nextGroup({ scanned, unfinished }: Progress, blocklist: Blocklist, now: number): Group {
  const all = [...blocklist.digests];
  const changed = all.filter(([bucket, digest]) => scanned[bucket]?.digest !== digest);
  const repeats = all.filter(([bucket]) => (scanned[bucket]?.repeatAt ?? Infinity) <= now);
  const due = changed.length > 0 ? changed : repeats;
  if (unfinished?.group.every(([bucket, digest]) => blocklist.digests.get(bucket) === digest))
    return unfinished.group;

  let hosts = 0;
  const end = due.findIndex(([bucket]) => (hosts += blocklist.entriesIn(bucket).length) >= HOSTS_A_QUERY);
  return end === -1 ? due : due.slice(0, end + 1);
}

/** A bucket that has emptied is forgotten, so that its entries are scanned again if they come back. */
function stillListed({ scanned }: Progress, { digests }: Blocklist): Progress['scanned'] {
  return Object.fromEntries(Object.entries(scanned).filter(([bucket]) => digests.has(Number(bucket))));
}

/** Blocks the existing links that a changed list covers, finding them by the index of hosts. */
export function createBlocklistScan({
  blocklists,
  links,
  jobs,
  blockUnsafe,
  clock,
}: BlocklistScanParts): Job {
  /** A list with nothing left to scan, now or later, which spares reading the progress every second. */
  let settled: Blocklist['digests'] | null = null;

  async function readProgress(): Promise<Progress> {
    const stored = await jobs.readProgress(NAME);
    return stored === null ? { scanned: {}, unfinished: null } : (JSON.parse(stored) as Progress);
  }

  async function scanPage(progress: Progress, group: Group, blocklist: Blocklist): Promise<void> {
    const hosts = new Set(group.flatMap(([bucket]) => blocklist.entriesIn(bucket)).map(hostOfEntry));
    const cursor = group === progress.unfinished?.group ? progress.unfinished.cursor : undefined;
    const page = await links.findByHosts([...hosts], { limit: LINKS_A_PAGE, cursor });
    await blockUnsafe(page.links, (link) => blocklistFindings(link, blocklist));

    progress.unfinished = page.nextCursor === null ? null : { group, cursor: page.nextCursor };
    if (progress.unfinished) return;
    for (const [bucket, digest] of group) {
      const isRepeat = progress.scanned[bucket]?.digest === digest;
      progress.scanned[bucket] = { digest, repeatAt: isRepeat ? null : clock() + REPEAT_AFTER_MS };
    }
  }

  return {
    name: NAME,
    everyMs: BLOCKLIST_POLL_MS / 2,
    async isDue() {
      const blocklist = await blocklists.current();
      if (blocklist.digests === settled) return false;
      const progress = await readProgress();
      if (Object.keys(progress.scanned).some((bucket) => !blocklist.digests.has(Number(bucket)))) return true;
      if (nextGroup(progress, blocklist, Number.MAX_VALUE).length === 0) settled = blocklist.digests;
      return nextGroup(progress, blocklist, clock()).length > 0;
    },
    async step() {
      const blocklist = await blocklists.current();
      const progress = await readProgress();
      progress.scanned = stillListed(progress, blocklist);
      const endsAt = performance.now() + STEP_MS;
      let group = nextGroup(progress, blocklist, clock());
      for (
        ;
        group.length > 0 && performance.now() < endsAt;
        group = nextGroup(progress, blocklist, clock())
      ) {
        await scanPage(progress, group, blocklist);
        await nextTurn();
      }
      await jobs.writeProgress(NAME, JSON.stringify(progress));
      return true;
    },
  };
}
