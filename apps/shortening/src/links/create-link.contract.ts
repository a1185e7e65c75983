import { Problem } from '@shorthop/contracts';
import { hashToken, UnavailableError } from '@shorthop/platform';
import { createCodePool } from '../codes/code-pool';
import type { OpenStorage } from '../jobs/rig.contract';
import { accountOf, afterNext, createTestContext, type TestContext } from './context.contract';
import { createLink } from './create-link';
import { editLink } from './edit-link';

const ada = accountOf('ada');
const long_url = 'https://example.com/menu';

export function describeCreateLink(open: OpenStorage) {
  let context: TestContext;
  beforeEach(async () => {
    context = await createTestContext(open);
  });
  const stored = async () =>
    (await context.store.list({ ownerId: 'ada', status: 'any', now: context.clock(), limit: 50 })).links;

  it('makes one link of equal requests at once, and renews it later', async () => {
    const created = await Promise.all([1, 2, 3].map(() => createLink(context, ada, { long_url })));
    expect(created.map(({ reused }) => reused)).toEqual([false, true, true]);
    context.time.now += 1000;
    await createLink(context, ada, { long_url });
    expect(await stored()).toMatchObject([{ version: 1, expiresAt: created[0].link.expiresAt + 1000 }]);
  });

  it('keeps only the hash of the token of an anonymous link', async () => {
    const { link, manageToken } = await createLink(context, { kind: 'anonymous' }, { long_url });
    const [kept] = await context.store.get([link.id]);
    expect(kept).toMatchObject({ ownerId: null, manageTokenHash: hashToken(manageToken) });
    expect(JSON.stringify(kept)).not.toContain(manageToken);
  });

  it('stores nothing, and leaves the key free, when a destination is unsafe', async () => {
    context.screen.mockRejectedValueOnce(new Problem('unsafe_url', 'Listed.'));
    await expect(createLink(context, ada, { long_url }, 'key')).rejects.toThrow('Listed.');
    await createLink(context, ada, { long_url: 'https://example.com/other' }, 'key');
    expect(await stored()).toHaveLength(1);
  });

  it('skips a generated code that a link has already, the same way in a retry', async () => {
    const { link: holder } = await createLink(context, ada, { long_url });
    context.takeCode.mockResolvedValueOnce(holder.code);
    const first = await createLink(context, ada, { long_url, title: 'Second' }, 'key');
    expect(first.link.code).not.toBe(holder.code);
    expect(await createLink(context, ada, { long_url, title: 'Second' }, 'key')).toEqual(first);
  });

  it('finishes a try that died after recording its code', async () => {
    context.takeCode.mockResolvedValueOnce('recorded');
    jest.spyOn(context.store, 'insert').mockRejectedValueOnce(new Error('crash'));
    await expect(createLink(context, ada, { long_url }, 'key')).rejects.toThrow('crash');
    await createLink(context, ada, { long_url }, 'key');
    expect(await stored()).toMatchObject([{ code: 'recorded' }]);
  });

  it('repeats the answer for a reused link, though the link was edited since', async () => {
    const { link } = await createLink(context, ada, { long_url });
    const first = await createLink(context, ada, { long_url }, 'key');
    await editLink(context, ada, { code: link.code }, { title: 'Edited' });
    const { code, expiresAt, version } = first.link;
    expect(await createLink(context, ada, { long_url }, 'key')).toMatchObject({
      reused: true,
      link: { code, expiresAt, version, title: null },
    });
  });

  it('makes an alias whose acknowledgement was lost, though it was edited before the retry', async () => {
    afterNext(context.store, 'insert', async () => {
      await editLink(context, ada, { code: 'menu' }, { title: 'Meanwhile' });
      throw new UnavailableError('the link store');
    });
    expect(await createLink(context, ada, { long_url, alias: 'menu' })).toMatchObject({ reused: false });
  });

  it('is handed no code that an alias has in another letter case', async () => {
    const { link } = await createLink(context, ada, { long_url, alias: 'takenone' });
    const leases = [['FreeCode', 'TakenOne']];
    const keygen = { lease: async () => leases.pop() ?? Promise.reject(new UnavailableError('keygen')) };
    const codes = createCodePool(keygen, context.store, context.domains);
    const taken = await codes.take(8, link.domain).finally(() => codes.stop());
    expect(taken).toBe('FreeCode');
  });
}
