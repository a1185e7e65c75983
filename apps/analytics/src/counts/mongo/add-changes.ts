import { UnavailableError } from '@shorthop/platform';
import { isDuplicateKey, SERVER_TIMESTAMP } from '@shorthop/platform/mongo';
import { ObjectId, type AnyBulkWriteOperation } from 'mongodb';
import { emptyTallyFor, idOf, rollUpsOf, type TallyKey } from '../roll-ups';
import { addTally, asKeptIn, parseTally, serializeTally, type Tally } from '../tally';
import { inChunks, readTallies, type ClickCollections, type Mark, type TallyDocument } from './collections';
import { readSettled, settle, type IsSettled } from './settled';

/** Each lost round is a write that another consumer won, so this many is never bad luck alone. */
const MAX_ROUNDS = 50;

/** What a producer's batches, from `firstSequence` up to the mark, add to one tally. */
export interface Change {
  key: TallyKey;
  firstSequence: number;
  mark: Mark;
  added: Tally;
}

/** Another consumer, which cut the batches differently, has given a tally some of a change's but not all. */
export class PartlyCounted extends Error {}

interface Target {
  key: TallyKey;
  changes: Change[];
}

interface Plan {
  write: AnyBulkWriteOperation<TallyDocument> | null;
  rollUps: Change[];
}

function plan({ key, changes }: Target, stored: TallyDocument | undefined, isSettled: IsSettled): Plan {
  const tally = stored ? parseTally(stored) : emptyTallyFor(key);
  const held = new Map(stored?.marks.filter((mark) => !isSettled(mark)));
  const open = changes.filter(({ mark }) => !isSettled(mark));
  const isHeld = (mark: Mark): boolean => isSettled(mark) || mark[1] <= (held.get(mark[0]) ?? 0);
  const fresh = open.filter(({ mark }) => !isHeld(mark));
  if (fresh.some(({ mark: [producer], firstSequence }) => isHeld([producer, firstSequence])))
    throw new PartlyCounted();
  for (const { added } of fresh) addTally(tally, added);

  // Also what the document held already: whoever wrote that may have died before the roll-ups.
  const rollUps = rollUpsOf(key).flatMap((rollUp) =>
    open.map((change) => ({ ...change, key: rollUp, added: asKeptIn(tally, change.added) })),
  );
  if (fresh.length === 0) return { write: null, rollUps };

  const _id = idOf(key);
  const document = {
    ...key,
    owner: key.owner ?? undefined,
    ...serializeTally(tally),
    marks: [...new Map([...held, ...fresh.map(({ mark }) => mark)])],
    revision: new ObjectId(),
    writeTs: SERVER_TIMESTAMP,
  };
  const write = stored
    ? {
        replaceOne: {
          filter: { _id, subject: key.subject, revision: stored.revision },
          replacement: document,
        },
      }
    : { insertOne: { document: { _id, ...document } } };
  return { write, rollUps };
}

async function tryWrites(
  { mongo, tallies }: ClickCollections,
  writes: AnyBulkWriteOperation<TallyDocument>[],
): Promise<boolean> {
  if (writes.length === 0) return true;
  try {
    const result = await mongo.guard(() => tallies.bulkWrite(writes, { ordered: false }));
    return result.insertedCount + result.matchedCount === writes.length;
  } catch (error) {
    if (isDuplicateKey(error)) return false;
    throw error;
  }
}

/** Returns the changes that are then due to the roll-ups. */
async function addToTargets(
  collections: ClickCollections,
  targets: Target[],
  marks: Mark[],
): Promise<Change[]> {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const stored = await readTallies(
      collections,
      targets.map(({ key }) => key),
    );
    // In this order: a mark that was gone from a document by then is certain to be read as settled.
    const isSettled = await readSettled(collections, [
      ...marks,
      ...[...stored.values()].flatMap((document) => document.marks),
    ]);
    const plans = targets.map((target) => plan(target, stored.get(idOf(target.key)), isSettled));
    if (
      await tryWrites(
        collections,
        plans.flatMap(({ write }) => write ?? []),
      )
    ) {
      return plans.flatMap(({ rollUps }) => rollUps);
    }
  }
  throw new UnavailableError('mongodb', {
    cause: new Error('other consumers keep writing the same tallies'),
  });
}

/** One mark stands for all of a producer's earlier batches, so the newest must come last. */
function inOrder(changes: Change[]): Change[] {
  return changes.toSorted((a, b) => a.mark[1] - b.mark[1]);
}

function byTarget(changes: Change[]): Target[] {
  const targets = new Map<string, Target>();
  for (const change of changes) {
    const id = idOf(change.key);
    const target = targets.get(id) ?? { key: change.key, changes: [] };
    target.changes.push(change);
    targets.set(id, target);
  }
  return [...targets.values()];
}

/**
 * Adds changes to links' quarter hours and on up through the roll-ups. It is safe
 * to stop anywhere and run again, also beside a consumer that was thought dead, because each document takes a batch
 * together with its mark.
 */
export async function addChanges(collections: ClickCollections, changes: Change[]): Promise<void> {
  let due = inOrder(changes);
  const marks = [...new Map(due.map(({ mark }) => mark))];
  while (due.length > 0) {
    const rollUps: Change[][] = [];
    for (const targets of inChunks(byTarget(due)))
      rollUps.push(await addToTargets(collections, targets, marks));
    due = inOrder(rollUps.flat());
  }
  await settle(collections, marks);
}
