import type { ClickBatch } from '@shorthop/contracts';
import { createClickIndex, type ClickIndex } from '../click-index';
import { QUARTER } from '../roll-ups';
import { addChanges, PartlyCounted, type Change } from './add-changes';
import type { ClickCollections, Mark } from './collections';
import { sweepErased } from './erasure';
import { readSettled } from './settled';

/** A link's tallies are written once a pass, however many batches it is in. This bounds the memory of a pass. */
const LINKS_A_PASS = 20_000;

const markOf = ({ producer, sequence }: ClickBatch): Mark => [producer, sequence];

function withoutResends(batches: ClickBatch[]): ClickBatch[] {
  const newest = new Map<string, number>();
  return batches.filter(({ producer, sequence }) => {
    const isNew = sequence > (newest.get(producer) ?? 0);
    if (isNew) newest.set(producer, sequence);
    return isNew;
  });
}

function inPasses(batches: ClickBatch[]): ClickBatch[][] {
  const passes: ClickBatch[][] = [];
  const links = new Set<string>();
  for (const batch of batches) {
    if (links.size >= LINKS_A_PASS) links.clear();
    if (links.size === 0) passes.push([]);
    passes.at(-1)?.push(batch);
    for (const linkId of batch.columns.link) links.add(`${batch.producer} ${linkId}`);
  }
  return passes;
}

interface Run {
  index: ClickIndex;
  firstSequence: number;
  /** By link, the last batch that names it: that one's consumer sweeps the link if it has been erased. */
  marks: Map<string, Mark>;
}

/** Merges each producer's batches. */
function changesOf(batches: ClickBatch[]): Change[] {
  const runs = new Map<string, Run>();
  for (const batch of batches) {
    const mark = markOf(batch);
    const run: Run = runs.get(batch.producer) ?? {
      index: createClickIndex(),
      firstSequence: batch.sequence,
      marks: new Map(),
    };
    runs.set(batch.producer, run);
    run.index.add(batch);
    for (const linkId of batch.columns.link) run.marks.set(linkId, mark);
  }
  return [...runs.values()].flatMap(({ index, firstSequence, marks }) =>
    [...marks].flatMap(([subject, mark]) =>
      [...index.tallies(subject)].map(([start, added]) => ({
        key: { subject, owner: index.ownerOf(subject), span: QUARTER, start },
        firstSequence,
        mark,
        added,
      })),
    ),
  );
}

async function countPass(collections: ClickCollections, batches: ClickBatch[]): Promise<void> {
  try {
    await addChanges(collections, changesOf(batches));
  } catch (error) {
    if (!(error instanceof PartlyCounted)) throw error;
    // Halving ends at the latest with single batches, which a tally holds whole or not at all.
    const half = Math.ceil(batches.length / 2);
    await countPass(collections, batches.slice(0, half));
    await countPass(collections, batches.slice(half));
  }
}

export async function countBatches(collections: ClickCollections, batches: ClickBatch[]): Promise<void> {
  const isSettled = await readSettled(collections, batches.map(markOf));
  const open = withoutResends(batches).filter((batch) => !isSettled(markOf(batch)));
  for (const pass of inPasses(open)) await countPass(collections, pass);
  // For settled batches too: the consumer that settled them may have died just here.
  await sweepErased(
    collections,
    batches.flatMap(({ columns }) => columns.link),
  );
}
