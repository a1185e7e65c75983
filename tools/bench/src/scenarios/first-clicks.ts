import { setTimeout as sleep } from 'node:timers/promises';
import { createKafkaClickSink } from '@shorthop/clicks/kafka';
import { DAY_MS } from '@shorthop/platform';
import { createMongoClient } from '@shorthop/platform/mongo';
import { eventually } from '@shorthop/testing';
import type { Db } from 'mongodb';
import { figure, sum, under } from '../figures';
import type { Scenario } from '../scenario';
import { firstClicks, inBatches } from '../seed/made-up-clicks';
import { prepareStores } from '../subjects/cluster';
import { collectionBytes, kafkaOf } from '../subjects/footprint';
import { serve } from '../subjects/instance';
import { cpuMicroseconds, pidsNamed } from '../subjects/usage';

/** What a redirect process gathers in 200 ms at the planned load. */
const CLICKS_A_BATCH = 2000;
const POLL_MS = 250;
const GIVE_UP_MS = 120_000;
/** Far enough back that its day and its month are over, so that summaries are computed at once. */
const LATE_BY_MS = 40 * DAY_MS;

async function clickCollections(db: Db): Promise<string[]> {
  const found = await db.listCollections({ name: /^click/ }, { nameOnly: true }).toArray();
  return found.map(({ name }) => name);
}

/** Asks MongoDB for its counts, because asking for statistics would add to the CPU that is measured. */
async function untilStored(db: Db, clicks: number, summarizedUpTo: number): Promise<void> {
  for (const giveUpAt = performance.now() + GIVE_UP_MS; performance.now() < giveUpAt;) {
    await sleep(POLL_MS);
    const months = (await clickCollections(db)).filter((name) => name.startsWith('clicks_'));
    const stored = sum(await Promise.all(months.map((name) => db.collection(name).estimatedDocumentCount())));
    const due = { to: { $lte: summarizedUpTo }, dueAt: { $exists: true } };
    if (stored >= clicks && !(await db.collection('click_summaries').findOne(due))) return;
  }
  throw new Error('Analytics did not store the clicks in time.');
}

export const firstClickCosts: Scenario = {
  about: "what a click costs a cluster when it is its link's and its workspace's first",
  async measure(run) {
    const settings = await prepareStores(run);
    const { pids: analytics } = await serve(run, { ...settings, PORT: '0' }, 'analytics');
    const mongoDb = pidsNamed('mongod', 'mongos');
    const { client, db } = createMongoClient(String(settings.MONGO_URL));
    run.defer(() => client.close());
    const sink = createKafkaClickSink(kafkaOf(settings));
    run.defer(() => sink.stop());

    let sent = 0;
    async function cpuEach(batches: number, lateByMs = 0): Promise<{ ours: number; theirs: number }> {
      const [ours, theirs] = [cpuMicroseconds(analytics), cpuMicroseconds(mongoDb)];
      for (let round = 0; round < batches; round += 1, sent += CLICKS_A_BATCH) {
        const made = [...inBatches(firstClicks(sent, CLICKS_A_BATCH, Date.now() - lateByMs))];
        await eventually(() => sink.send(made));
      }
      await untilStored(db, sent, Date.now() - DAY_MS);
      const clicks = batches * CLICKS_A_BATCH;
      return {
        ours: (cpuMicroseconds(analytics) - ours) / clicks,
        theirs: (cpuMicroseconds(mongoDb) - theirs) / clicks,
      };
    }

    // These make the months' collections, and let V8 compile the code.
    await cpuEach(5);
    await cpuEach(1, LATE_BY_MS);
    await run.seeded();
    const { ours, theirs } = await cpuEach(Math.ceil((run.rate * run.seconds) / CLICKS_A_BATCH));
    const late = await cpuEach(10, LATE_BY_MS);
    const { stored, indexes } = await collectionBytes(settings, await clickCollections(db));
    return [
      figure('CPU a first click, analytics', ours, 'µs'),
      figure('CPU a first click, MongoDB', theirs, 'µs'),
      under(120, 'CPU a first click, together', ours + theirs, 'µs'),
      figure('the same when late, with all its summaries', late.ours + late.theirs, 'µs'),
      figure("a first click in MongoDB's indexes", indexes / sent, 'bytes'),
      under(200, 'a first click on disk, with indexes', (stored + indexes) / sent, 'bytes'),
    ];
  },
};
