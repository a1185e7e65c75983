import { MAX_CLOCK_SKEW_MS, type Storage } from '@shorthop/platform';
import type { Mongo, MongoSchema } from '@shorthop/platform/mongo';
import { ALLOWANCE_WINDOW_MS, type Quota } from './allowance';
import type { ClaimedMail, OutboxStore, QueuedMail, Sender } from './outbox-store';

interface OutboxDocument extends Omit<ClaimedMail, 'id'> {
  _id: string;
  sender: Sender;
  /** Null once finished, when `mail` is gone too. */
  dueAt: number | null;
}

interface QuotaDocument {
  _id: string;
  uses: { id: string; at: number }[];
  askedAt: number;
}

export const outboxMongoSchemas: MongoSchema[] = [
  {
    name: 'mail',
    version: 1,
    minCompatibleVersion: 1,
    collections: [
      { name: 'outbox', indexes: [{ key: { sender: 1, dueAt: 1, queuedAt: 1 } }] },
      { name: 'mail_quotas', indexes: [{ key: { askedAt: 1 } }] },
    ],
  },
];

/** Waiting mail holds live tokens, which no backup should. */
export function openMongoOutbox({ db, guard }: Mongo, sender: Sender): Storage<OutboxStore> {
  const outbox = db.collection<OutboxDocument>('outbox');
  const quotas = db.collection<QuotaDocument>('mail_quotas');
  const waiting = { $gte: 0 };

  /** One update, so that racing senders cannot both take the last place. A mail takes one place however often it asks. */
  async function takePlace({ id, queuedAt }: QueuedMail, { key, limit }: Quota): Promise<boolean> {
    const isRecent = { $gt: ['$$this.at', queuedAt - ALLOWANCE_WINDOW_MS] };
    const isOther = { $ne: ['$$this.id', { $literal: id }] };
    const others = { $filter: { input: { $ifNull: ['$uses', []] }, cond: { $and: [isRecent, isOther] } } };
    const uses = { $slice: [{ $concatArrays: [others, { $literal: [{ id, at: queuedAt }] }] }, limit] };
    const quota = await quotas.findOneAndUpdate({ _id: key }, [{ $set: { uses, askedAt: queuedAt } }], {
      upsert: true,
      returnDocument: 'after',
    });
    return quota?.uses.some((use) => use.id === id) ?? false;
  }

  const stores: OutboxStore = {
    add: (queued, quota) =>
      guard(async () => {
        const { id: _id, ...fields } = queued;
        if (await outbox.findOne({ _id }, { projection: { _id: 1 } })) return true;
        if (!(await takePlace(queued, quota))) return false;
        const document = { ...fields, sender, dueAt: queued.queuedAt, attempts: 0 };
        await outbox.updateOne({ _id }, { $setOnInsert: document }, { upsert: true });
        return true;
      }),
    claim: (now, leaseEndsAt) =>
      guard(async () => {
        const claimed = await outbox.findOneAndUpdate(
          {
            $or: [{ $lte: now }, { $gt: leaseEndsAt + MAX_CLOCK_SKEW_MS }].map((dueAt) => ({
              sender,
              dueAt,
            })),
          },
          { $set: { dueAt: leaseEndsAt }, $inc: { attempts: 1 } },
          { sort: { dueAt: 1 }, returnDocument: 'after' },
        );
        if (!claimed) return null;
        const { _id: id, mail, queuedAt, expiresAt, attempts } = claimed;
        return { id, mail, queuedAt, expiresAt, attempts };
      }),
    async postpone(_id, attempts, dueAt) {
      await guard(() => outbox.updateOne({ _id, attempts, dueAt: waiting }, { $set: { dueAt } }));
    },
    async finish(_id) {
      await guard(() => outbox.updateOne({ _id }, { $set: { dueAt: null }, $unset: { mail: '' } }));
    },
    depth: () => guard(() => outbox.countDocuments({ sender, dueAt: waiting })),
    async sweep(before) {
      await guard(() => outbox.deleteMany({ sender, dueAt: null, queuedAt: { $lt: before } }));
      await guard(() => quotas.deleteMany({ askedAt: { $lt: before } }));
    },
  };
  return { stores, datasets: [], close: () => undefined };
}
