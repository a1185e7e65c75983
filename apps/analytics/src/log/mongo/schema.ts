import type { MongoSchema } from '@shorthop/platform/mongo';
import { BY_SUBJECT, openUnguarded, readState } from './collections';
import { convertTallies, FORMAT_1_COLLECTIONS } from './convert-tallies';
import { monthCollection } from './months';

export const clicksSchema: MongoSchema = {
  name: 'clicks',
  version: 3,
  // Earlier formats kept tallies in place of rows.
  minCompatibleVersion: 3,
  convert: convertTallies,
  obsoleteCollections: FORMAT_1_COLLECTIONS,
  collections: [
    {
      name: 'click_summaries',
      shardKey: { subject: 'hashed' },
      shardKeyIndex: BY_SUBJECT,
      compressor: 'zstd',
      indexes: [
        { name: BY_SUBJECT, key: { subject: 'hashed', span: 1, from: 1 } },
        { key: { span: 1, dueAt: 1 }, partialFilterExpression: { dueAt: { $exists: true } } },
      ],
    },
    {
      name: 'click_links',
      shardKey: { _id: 'hashed' },
      indexes: [
        { key: { writeTs: 1 } },
        { key: { pending: 1 }, sparse: true },
        { key: { workspace: 1 }, partialFilterExpression: { dropped: { $gt: 0 } } },
      ],
    },
    { name: 'click_minutes', indexes: [{ key: { writeTs: 1 } }] },
    { name: 'click_log' },
    { name: 'click_marks' },
  ],
  laterCollections: async (db) => (await readState(openUnguarded(db))).months.map(monthCollection),
};
