import { movedTo } from '@shorthop/links';
import { DAY_MS, MINUTE_MS, UnavailableError } from '@shorthop/platform';
import { createRig, type OpenStorage } from '../jobs/rig.contract';
import { afterNext } from '../links/context.contract';
import { createMoves } from './moves';
import { createOwners } from './owners';
import { checkOwners, createApplyStanding } from './standing';

export function describeMoves(open: OpenStorage) {
  let rig, moves, owners, moveClicks, link;

  beforeEach(async () => {
    rig = await createRig(open);
    moveClicks = jest.fn().mockResolvedValue(undefined);
    moves = createMoves({
      ...rig.parts,
      store: rig.stores.moves,
      analytics: { move: moveClicks },
      checkOwners: (links) => checkOwners(rig.stores.owners, applyStanding, links),
    });
    const applyStanding = createApplyStanding({ ...rig.parts, purge: rig.purge, trackMoves: moves.track });
    owners = createOwners({ ...rig.parts, store: rig.stores.owners, applyStanding });
    link = await rig.add({ ownerId: 'ada' });
  });

  const update = (id, standing, revision = 1) =>
    owners.updateOwner({ id, revision, standing, confirmedEmail: null, moderation: null });
  const moveToTeam = (afterWrite = () => undefined) =>
    moves.track(async (beforeMove) => {
      await beforeMove([link]);
      await rig.parts.writer.change(link, { by: null, action: 'transfer' }, (current) =>
        movedTo('team', current),
      );
      afterWrite();
    });
  const moved = () => [{ moves: [{ linkId: link.id, workspaceId: 'team', version: 2 }] }];

  it('moves the clicks once analytics is back', async () => {
    moveClicks.mockRejectedValueOnce(new UnavailableError('analytics'));
    await moveToTeam();
    await rig.run(moves.job);
    await rig.run(moves.job);
    expect(moveClicks.mock.calls).toEqual([moved(), moved()]);
  });

  it('moves the clicks after a crash that followed the write', async () => {
    const crash = () => {
      throw new Error('crash');
    };
    await expect(moveToTeam(crash)).rejects.toThrow('crash');
    rig.time.now += MINUTE_MS;
    await rig.run(moves.job);
    expect(moveClicks.mock.calls).toEqual([moved()]);
  });

  it('blocks a link that arrives after its new workspace was suspended', async () => {
    await update('team', 'suspended');
    await moveToTeam();
    expect((await rig.reread(link)).blockedAt).toHaveProperty('suspension');
  });

  it.each(['suspended', 'closed', 'deleted'])(
    'spares a link that leaves while its old owner is being %s',
    async (standing) => {
      afterNext(rig.stores.links, 'list', moveToTeam);
      await update('ada', standing);
      expect(await rig.reread(link)).toMatchObject({
        ownerId: 'team',
        version: 2,
        deletedAt: null,
        purgedAt: null,
      });
    },
  );

  it("purges a deleted workspace's links only when the workspace is erased", async () => {
    await update('ada', 'closed');
    rig.time.now += 40 * DAY_MS;
    await rig.run(rig.purge.job);
    expect(await rig.reread(link)).toMatchObject({ deletedAt: expect.any(Number), purgedAt: null });
    await update('ada', 'deleted', 2);
    expect(await rig.reread(link)).toMatchObject({ longUrl: null, purgedAt: rig.time.now });
  });
}
