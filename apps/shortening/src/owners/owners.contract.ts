import type { OwnerUpdate } from '@shorthop/contracts';
import { MINUTE_MS } from '@shorthop/platform';
import { createRig, START, type OpenStorage, type Rig } from '../jobs/rig.contract';
import { createOwners } from './owners';
import { createApplyStanding, withOwnerCheck } from './standing';

export function describeOwners(open: OpenStorage) {
  let rig: Rig;
  let owners: ReturnType<typeof createOwners>;
  let writer: Rig['parts']['writer'];

  beforeEach(async () => {
    rig = await createRig(open);
    const applyStanding = createApplyStanding({
      ...rig.parts,
      purge: rig.purge,
      trackMoves: (work) => work(async () => undefined),
    });
    owners = createOwners({ ...rig.parts, store: rig.stores.owners, applyStanding });
    writer = withOwnerCheck(rig.parts.writer, rig.stores.owners, applyStanding);
  });

  async function update(revision: number, standing: OwnerUpdate['standing'], moderation = null) {
    const owner = { id: 'ada', revision, standing, confirmedEmail: 'ada@example.com', moderation };
    while (!(await owners.updateOwner(owner)).done);
  }

  it("blocks every link of a suspended account, and frees all but an administrator's blocks afterwards", async () => {
    const links = await rig.addMany(210, { ownerId: 'ada' });
    const blocked = await rig.add({ ownerId: 'ada', blockedAt: { admin: START } });
    const deleted = await rig.add({ ownerId: 'ada', deletedAt: START });
    const other = await rig.add({ ownerId: 'bob' });

    await update(1, 'suspended');
    expect((await rig.read([...links, deleted])).every(({ blockedAt }) => blockedAt.suspension)).toBe(true);
    expect(await rig.reread(other)).toEqual(other);
    await update(2, 'active');
    expect((await rig.read([...links, deleted])).flatMap(({ blockedAt }) => Object.keys(blockedAt))).toEqual(
      [],
    );
    expect((await rig.reread(blocked)).blockedAt).toEqual({ admin: START });
  });

  it('ignores a late update, and records each action once', async () => {
    const link = await rig.add({ ownerId: 'ada' });
    const [suspension, lifting] = [START, START + 1].map((at) => ({ by: 'root', at }));
    await update(2, 'active', lifting);
    await update(1, 'suspended', suspension);
    await update(3, 'active', lifting);

    expect(await rig.reread(link)).toEqual(link);
    expect(await rig.stores.moderation.actions('~', 9)).toMatchObject([
      { ...lifting, action: 'unsuspend', target: { accountId: 'ada' } },
      { ...suspension, action: 'suspend', target: { accountId: 'ada' } },
    ]);
  });

  it("erases a deleted account's links and address for good", async () => {
    const links = await rig.addMany(210, { ownerId: 'ada', title: 'Mine' });
    await update(1, 'active');
    await update(2, 'deleted');
    await update(3, 'active');

    for (const link of await rig.read(links)) {
      expect(link).toMatchObject({ longUrl: null, title: null, deletedAt: START, purgedAt: START });
    }
    expect(rig.statistics.erased).toHaveLength(210);
    expect(await rig.stores.owners.get(['ada'])).toMatchObject([
      { standing: 'deleted', confirmedEmail: null },
    ]);
  });

  describe.each([
    ['suspended', { blockedAt: { suspension: expect.any(Number) } }],
    ['deleted', { longUrl: null }],
  ] as const)('a link made as its account is %s', (standing, fate) => {
    it('is caught whichever write comes first', async () => {
      const links = Array.from({ length: 21 }, () => rig.draft({ ownerId: 'ada' }));
      const create = (link) => writer.add([link]);
      await Promise.all([
        ...links.slice(0, 10).map(create),
        update(1, standing),
        ...links.slice(10, 20).map(create),
      ]);
      await create(links[20]);
      for (const link of await rig.read(links)) expect(link).toMatchObject(fate);
    });

    it('is caught a minute later if its writer died before looking', async () => {
      await update(1, standing);
      const link = await rig.add({ ownerId: 'ada' });
      rig.time.now += MINUTE_MS;
      await rig.run(owners.job);
      expect(await rig.reread(link)).toMatchObject(fate);
      expect(await rig.stores.owners.get(['ada'])).toMatchObject([{ sweep: null }]);
    });
  });

  it('finishes a sweep that a crash cut short', async () => {
    const link = await rig.add({ ownerId: 'ada' });
    jest.spyOn(rig.stores.links, 'list').mockRejectedValueOnce(new Error('crash'));
    await expect(update(1, 'suspended')).rejects.toThrow('crash');
    await rig.run(owners.job);
    expect((await rig.reread(link)).blockedAt).toEqual({ suspension: START });
  });

  it('lets one of two writers of an owner win', async () => {
    const owner = { id: 'bob', revision: 1, standing: 'active', confirmedEmail: null, sweep: null } as const;
    for (const version of [1, 2]) {
      const saved = await Promise.all([1, 2].map(() => rig.stores.owners.save({ ...owner, version })));
      expect(saved.toSorted()).toEqual([false, true]);
    }
  });
}
