import { maxTimeMS, type Mongo } from '@shorthop/platform/mongo';
import { routeOf, type RouteStore } from '../route';
import { getLinks } from './reads';
import { linksIn, NEWEST_STATE } from './schema';

export function createMongoRouteStore(mongo: Mongo): RouteStore {
  return {
    routes: async (ids) => (await getLinks(mongo, ids)).map((link) => link && routeOf(link)),
    async writtenSince(since, limit) {
      const options = { projection: { _id: 1 }, limit, batchSize: limit, ...NEWEST_STATE, maxTimeMS };
      const written = await mongo.guard(() =>
        linksIn(mongo)
          .find({ writtenAt: { $gte: since } }, options)
          .toArray(),
      );
      return written.map(({ _id }) => _id);
    },
  };
}
