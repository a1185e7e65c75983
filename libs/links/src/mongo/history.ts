import type { Change } from '@shorthop/contracts';
import { maxTimeMS, isDuplicateKey, type Mongo } from '@shorthop/platform/mongo';
import type { LinkId } from '../link-id';
import type { LinkStore } from '../link-store';
import { changesIn, linksIn } from './schema';

/** A link's newest change is part of its own document, which makes the two atomic. Older ones are archived. */
export interface MongoHistory {
  read: LinkStore['history'];
  /** Safe to repeat. */
  archive(entries: { linkId: LinkId; change: Change }[]): Promise<void>;
  erase(ids: LinkId[]): Promise<void>;
  /** Erases what a crash, or a write that raced with a purge, left of tombstones' histories. */
  sweep(now: number): Promise<void>;
}

const SWEEP_SIZE = 1000;

export function createMongoHistory(mongo: Mongo): MongoHistory {
  const [links, changes] = [linksIn(mongo), changesIn(mongo)];

  async function erase(ids: LinkId[]): Promise<void> {
    if (ids.length > 0) await mongo.guard(() => changes.deleteMany({ linkId: { $in: ids } }, { maxTimeMS }));
  }

  return {
    read: (linkId, before, limit) =>
      mongo.guard(async () => {
        // The link first: a change that leaves it meanwhile is in the archive by then.
        const link = await links.findOne(
          { _id: linkId },
          { projection: { lastChange: 1, purgedAt: 1 }, maxTimeMS },
        );
        if (!link || link.purgedAt !== undefined) return [];
        const newest = link.lastChange && link.lastChange.version < before ? [link.lastChange] : [];
        const archived = await changes
          .find({ linkId, 'change.version': { $lt: newest[0]?.version ?? before } }, { limit, maxTimeMS })
          .sort({ 'change.version': -1 })
          .toArray();
        return [...newest, ...archived.map(({ change }) => change)].slice(0, limit);
      }),

    async archive(entries) {
      const upserts = entries.map(({ linkId, change }) => ({
        updateOne: {
          filter: { _id: `${linkId} ${change.version}`, linkId },
          update: { $set: { change } },
          upsert: true,
        },
      }));
      if (upserts.length === 0) return;
      await mongo.guard(() =>
        // A duplicate is the same change, archived by a rival write at the same moment.
        changes.bulkWrite(upserts, { ordered: false, maxTimeMS }).catch((error: unknown) => {
          if (!isDuplicateKey(error)) throw error;
        }),
      );
    },

    erase,

    async sweep(now) {
      const options = { projection: { _id: 1 }, limit: SWEEP_SIZE, maxTimeMS };
      const due = await mongo.guard(() => links.find({ sweepAt: { $lte: now } }, options).toArray());
      const ids = due.map(({ _id }) => _id);
      if (ids.length === 0) return;
      await erase(ids);
      await mongo.guard(() =>
        links.updateMany({ _id: { $in: ids } }, { $unset: { sweepAt: true } }, { maxTimeMS }),
      );
    },
  };
}
