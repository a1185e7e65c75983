import type { Mongo } from '@shorthop/platform/mongo';
import type { Counter, CounterStore } from './counter-store';

export function createMongoCounterStore({ db, guard }: Mongo): CounterStore {
  const counters = db.collection<Counter & { _id: number }>('counters');
  return {
    async advance(length, count, freshKey) {
      const counter = await guard(() =>
        counters.findOneAndUpdate(
          { _id: length },
          { $inc: { next: count }, $setOnInsert: { key: freshKey } },
          { upsert: true, returnDocument: 'after', projection: { _id: 0 } },
        ),
      );
      return counter as Counter;
    },
  };
}
