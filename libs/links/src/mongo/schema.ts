import type { Collection, IndexDescription } from 'mongodb';
import type { Change } from '@shorthop/contracts';
import type { Mongo, MongoSchema } from '@shorthop/platform/mongo';
import type { LinkId } from '../link-id';
import type { LinkDocument } from './documents';

export interface ChangeDocument {
  _id: string;
  linkId: LinkId;
  change: Change;
}

export const NEWEST_FIRST = { createdAt: -1, _id: -1 } as const;

/** An entry only for the links that have this field. */
const indexWith = (field: string, key: Record<string, 1 | -1>): IndexDescription => ({
  key,
  partialFilterExpression: { [field]: { $exists: true } },
});

export const linkMongoSchemas: MongoSchema[] = [
  {
    name: 'links',
    version: 1,
    minCompatibleVersion: 1,
    collections: [
      {
        name: 'links',
        shardKey: { _id: 'hashed' },
        indexes: [
          { key: { writtenAt: 1, _id: 1 } },
          indexWith('search', { ownerId: 1, ...NEWEST_FIRST }),
          indexWith('tags', { ownerId: 1, tags: 1, ...NEWEST_FIRST }),
          indexWith('unusual', { ownerId: 1, unusual: 1, ...NEWEST_FIRST }),
          ...['urlKey', 'hosts'].map((field) => indexWith(field, { [field]: 1, ...NEWEST_FIRST })),
          ...['purgeAt', 'remindAt', 'recheckAt', 'sweepAt'].map((field) => indexWith(field, { [field]: 1 })),
        ],
      },
      {
        name: 'link_changes',
        shardKey: { linkId: 'hashed' },
        indexes: [{ key: { linkId: 1, 'change.version': -1 } }],
      },
    ],
  },
];

// Majority reads never show a write that an election could still undo.
const COMMITTED = { readConcern: { level: 'majority' } } as const;
/** For reads that must miss nothing: a new primary's majority view lags behind what the old one acknowledged. */
export const NEWEST_STATE = { readConcern: { level: 'local' } } as const;

export const linksIn = ({ db }: Mongo): Collection<LinkDocument> => db.collection('links', COMMITTED);
export const changesIn = ({ db }: Mongo): Collection<ChangeDocument> =>
  db.collection('link_changes', COMMITTED);
