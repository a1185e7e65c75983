import type { Storage } from '@shorthop/platform';
import type { Mongo } from '@shorthop/platform/mongo';
import type { LinkStore } from '../link-store';
import { createLinkDataset } from './dataset';
import { createMongoHistory } from './history';
import { findLinks, getLinks } from './reads';
import { createMongoSearches } from './searches';
import { createMongoWrites } from './writes';

export function openMongoLinks(mongo: Mongo): Storage<LinkStore> {
  const history = createMongoHistory(mongo);
  return {
    stores: {
      ...createMongoWrites(mongo, history),
      ...createMongoSearches(mongo),
      get: (ids) => getLinks(mongo, ids),
      history: history.read,
      async findDue(task, now, limit) {
        // Each round of purging first finishes the one before.
        if (task === 'purgeAt') await history.sweep(now);
        return findLinks(mongo, { [task]: { $lte: now } }, { sort: { [task]: 1 }, limit });
      },
    },
    datasets: [createLinkDataset(mongo, history)],
    close: () => undefined,
  };
}
