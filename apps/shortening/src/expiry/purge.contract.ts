import { DAY_MS, guardClock, HOUR_MS } from '@shorthop/platform';
import { eventually } from '@shorthop/testing';
import { createRig, START, type OpenStorage, type Rig } from '../jobs/rig.contract';
import { runJob } from '../jobs/jobs';

export function describePurge(open: OpenStorage) {
  let rig: Rig;
  beforeEach(async () => {
    rig = await createRig(open);
  });

  async function purgeAt(time: number) {
    rig.time.now = time;
    await rig.run(rig.purge.job);
  }

  it('gives a deleted or anonymous link 30 days, and an expired link of an account a year', async () => {
    const links = [
      await rig.add({ ownerId: 'ada', deletedAt: START }),
      await rig.add({ expiresAt: START + DAY_MS }),
      await rig.add({ ownerId: 'ada', expiresAt: START + DAY_MS }),
      await rig.add({ ownerId: 'ada', expiresAt: START - 999 * DAY_MS }),
      await rig.add({ ownerId: 'ada' }),
    ];
    for (const day of [29.9, 30, 30.9, 31, 364.9, 365, 365.9, 366, 9999]) await purgeAt(START + day * DAY_MS);

    const days = (await rig.read(links)).map(({ purgedAt }) => purgedAt && (purgedAt - START) / DAY_MS);
    expect(days).toEqual([30, 31, 366, 365, null]);
  });

  it('purges only once the clock has been confirmed', async () => {
    const link = await rig.add({ deletedAt: START });
    const purgedAts = [];
    for (const pauseLeftMs of [HOUR_MS, 0]) {
      const readClock = jest.fn(async () => ({ seenAt: Date.now(), pauseLeftMs }));
      const guard = guardClock({ readClock, writeClock: async () => undefined });
      await eventually(() => expect(readClock).toHaveReturned());
      await purgeAt(START + 31 * DAY_MS).finally(() => guard.stop());
      purgedAts.push((await rig.reread(link)).purgedAt);
    }
    expect(purgedAts).toEqual([null, START + 31 * DAY_MS]);
  });

  it('leaves a tombstone that holds the code, and nothing that names the destination or a person', async () => {
    const { moderation, links } = rig.stores;
    const link = await rig.add({
      longUrl: 'https://private.example/first',
      title: 'private',
      tags: ['private'],
      passwordHash: 'private',
      rules: [{ when: { country: ['FR'] }, long_url: 'https://private.example/rule' }],
      split: [{ long_url: 'https://private.example/split', weight: 1 }],
      contact: { email: 'private@example.com', tokenHash: 'private', confirmed: true },
      importedClicks: 12,
    });
    await rig.parts.writer.change(link, { by: null, action: 'edit' }, () => ({
      longUrl: 'https://private.example/second',
      deletedAt: START,
    }));
    await moderation.addReport({ id: 'a', at: START, linkId: link.id, reason: 'leads to private.example' });
    await moderation.overrule([{ id: 'private', linkId: link.id }]);
    await purgeAt(START + 30 * DAY_MS);

    const everything = [];
    for (const dataset of rig.datasets) for await (const page of dataset.dump(null)) everything.push(...page);
    expect(JSON.stringify(everything)).not.toContain('private');
    expect(await rig.reread(link)).toMatchObject({ code: link.code, deletedAt: START, importedClicks: 0 });
    expect((await links.history(link.id, 99, 99)).events).toEqual([]);
    expect((await links.findByHosts(['private.example'], { limit: 9 })).links).toEqual([]);
    expect(rig.statistics.erased).toEqual([link.id]);
    expect((await rig.parts.writer.add([rig.draft({ code: link.code })])).added).toEqual([false]);
  });

  it('spares a link that is restored after the job has picked it', async () => {
    const link = await rig.add({ deletedAt: START });
    const { links } = rig.stores;
    const { findDue } = links;
    rig.time.now += 30 * DAY_MS;
    jest.spyOn(links, 'findDue').mockImplementationOnce(async (...query) => {
      const due = await findDue(...query);
      await rig.parts.writer.change(link, { by: null, action: 'restore' }, () => ({ deletedAt: null }));
      return due;
    });
    await rig.purge.job.step();

    expect(await rig.reread(link)).toMatchObject({ longUrl: link.longUrl, purgedAt: null, purgeAt: null });
    expect(rig.statistics.erased).toEqual([]);
  });

  it('purges while analytics is away, and erases the statistics once it is back', async () => {
    const link = await rig.add({ deletedAt: START });
    rig.statistics.isDown = true;
    await purgeAt(START + 30 * DAY_MS);
    await purgeAt(rig.time.now + HOUR_MS);
    expect((await rig.reread(link)).longUrl).toBeNull();

    rig.statistics.isDown = false;
    await purgeAt(rig.time.now + HOUR_MS);
    expect(rig.statistics.erased).toEqual([link.id]);
    expect(await rig.purge.job.isDue()).toBe(false);
    expect((await rig.reread(link)).purgeAt).toBeNull();
  });

  it('resumes after a stop, and shares the rest between instances without doing any twice', async () => {
    const links = await rig.addMany(450, { deletedAt: START });
    rig.time.now += 30 * DAY_MS;
    const stopper = new AbortController();
    const interrupted = { ...rig.purge.job, step: () => rig.purge.job.step().finally(() => stopper.abort()) };
    await runJob(interrupted, rig.stores.jobs, rig.parts.clock, stopper.signal);
    expect(rig.statistics.erased).toHaveLength(200);

    await Promise.all([rig.run(rig.purge.job), rig.run(rig.purge.job)]);
    expect(rig.statistics.erased.toSorted()).toEqual(links.map(({ id }) => id).toSorted());
  });
}
