import type { ClickCollections, Mark } from './collections';

/** Whether every document has this batch already, so that no document needs to remember it. */
export type IsSettled = (mark: Mark) => boolean;

export async function readSettled({ mongo, producers }: ClickCollections, marks: Mark[]): Promise<IsSettled> {
  const ids = [...new Set(marks.map(([producer]) => producer))];
  const found = await mongo.guard(() => producers.find({ _id: { $in: ids } }).toArray());
  const sequences = new Map(found.map(({ _id, sequence }) => [_id, sequence]));
  return ([producer, sequence]) => sequence <= (sequences.get(producer) ?? 0);
}

export async function settle({ mongo, producers }: ClickCollections, marks: Mark[]): Promise<void> {
  if (marks.length === 0) return;
  const updates = marks.map(([_id, sequence]) => ({
    updateOne: { filter: { _id }, update: { $max: { sequence } }, upsert: true },
  }));
  await mongo.guard(() => producers.bulkWrite(updates, { ordered: false }));
}
