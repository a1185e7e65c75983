import { chunksOf, SECOND_MS } from '@shorthop/platform';
import { formatCount } from '../format-count';
import type { DomainMover } from './domains';
import { passwordRefusalOf, sendLinks, type Outcome, type Place } from './send-links';
import type { OldLink, Source } from './source';
import type { Target } from './target';

const LINKS_PER_CALL = 2000;
/** A slow source's links go in as they come, so that stopping the command loses little. */
const MAX_WAIT_MS = 10 * SECOND_MS;

/** Told of each link that is here now. `place` is null in a dry run that could not ask. */
export type OnArrival = (link: OldLink, place: Place | null, isNew: boolean) => void;

interface Pull {
  target: Target;
  domains: DomainMover;
  onArrival: OnArrival;
  /** Links to another short link that was not here yet. */
  waitingForTarget: Extract<Outcome, { kind: 'rejected' }>[];
  /** For each host that is not served: where its links went, and how many. */
  moved: Map<string, { to: string; links: number }>;
}

const hostOf = ({ shortUrl }: OldLink): string => URL.parse(shortUrl)?.host ?? '';

function reject({ report }: Target, { shortUrl, longUrl }: OldLink, reason: string): void {
  report.rejected.push({ short_url: shortUrl, long_url: longUrl, reason });
}

function record(pull: Pull, outcome: Outcome): void {
  const { report } = pull.target;
  if (outcome.kind === 'rejected') {
    if (outcome.lacksTarget) pull.waitingForTarget.push(outcome);
    else reject(pull.target, outcome.link, outcome.reason);
    return;
  }
  const { link, kind, place, warnings } = outcome;
  report[kind]++;
  for (const reason of warnings) report.warnings.push({ short_url: link.shortUrl, reason });
  pull.onArrival(link, place, kind === 'imported');
}

async function send(pull: Pull, given: OldLink[]): Promise<void> {
  const { target, domains, moved } = pull;
  const kinds = new Map(given.map((link) => [hostOf(link), link.domainKind]));
  await Promise.all([...kinds].map(([host, kind]) => domains.ensure(host, kind)));

  const links: OldLink[] = [];
  for (const link of given) {
    const isOnNewDomain = target.isDryRun && target.report.domains_added.includes(hostOf(link));
    const refusal = link.refusal ?? (isOnNewDomain ? passwordRefusalOf(link) : undefined);
    if (refusal !== undefined) reject(target, link, refusal);
    else if (isOnNewDomain) {
      // The server would try it on the default domain, and find conflicts that a real run does not have.
      target.report.imported++;
      pull.onArrival(link, null, true);
    } else links.push(link);
  }
  if (links.length === 0) return;
  const { outcomes, result } = await sendLinks(target, links);
  for (const outcome of outcomes) record(pull, outcome);
  for (const { host, links: count } of result.unserved_domains)
    moved.set(host, { to: result.domain, links: (moved.get(host)?.links ?? 0) + count });
  if (result.rejected_by_kind.some(({ kind }) => kind === 'over_quota')) target.report.complete = false;
}

/** Each round can bring the targets of the next. */
async function resendWaiting(pull: Pull): Promise<void> {
  for (let before = Infinity; pull.waitingForTarget.length < before && pull.waitingForTarget.length > 0;) {
    const links = pull.waitingForTarget.splice(0).map(({ link }) => link);
    before = links.length;
    for (const chunk of chunksOf(links, LINKS_PER_CALL)) await send(pull, chunk);
  }
  for (const { link, reason } of pull.waitingForTarget) reject(pull.target, link, reason);
}

/** The links of a source, each once and in batches. What was read before a failure still comes. */
async function* batchesOf(source: Source, { progress, report }: Target): AsyncIterable<OldLink[]> {
  const seen = new Set<string>();
  const batch: OldLink[] = [];
  let [expected, sentAt] = [0, performance.now()];
  try {
    for await (const { links, total } of source.links()) {
      for (const link of links) if (seen.size < seen.add(link.shortUrl).size) batch.push(link);
      expected = total ?? 0;
      progress.count('Links', seen.size, total);
      while (
        batch.length >= LINKS_PER_CALL ||
        (batch.length > 0 && performance.now() - sentAt > MAX_WAIT_MS)
      ) {
        yield batch.splice(0, LINKS_PER_CALL);
        sentAt = performance.now();
      }
    }
  } catch (error) {
    yield batch;
    throw error;
  }
  yield batch;
  if (seen.size >= expected) return;
  report.complete = false;
  report.notes.push(
    `The old service counts ${formatCount(expected)} links, but listed only ${formatCount(seen.size)}.`,
  );
}

export async function pullLinks(
  source: Source,
  target: Target,
  domains: DomainMover,
  onArrival: OnArrival,
): Promise<void> {
  const pull: Pull = { target, domains, onArrival, waitingForTarget: [], moved: new Map() };
  for await (const batch of batchesOf(source, target)) await send(pull, batch);
  await resendWaiting(pull);
  for (const [host, { to, links }] of pull.moved) {
    const which = links === 1 ? `The link of ${host} is` : `The ${formatCount(links)} links of ${host} are`;
    target.report.notes.push(`${which} on ${to} here: ${domains.causeFor(host)}.`);
  }
}
