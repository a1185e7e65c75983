import { createMemoryWindowCounter, DAY_MS, hashToken } from '@shorthop/platform';
import type { OpenStorage } from '../jobs/rig.contract';
import { accountOf, afterNext, createTestContext, type TestContext } from './context.contract';
import { createLink } from './create-link';
import { deleteLink } from './edit-link';
import { claimLink } from './move-link';
import { listTags, replaceTag } from './tags';

const ada = accountOf('ada');
const long_url = 'https://example.com/menu';

export function describeLinkChanges(open: OpenStorage) {
  let context: TestContext;
  beforeEach(async () => {
    context = await createTestContext(open);
  });

  it("stops a rename at the day's limit, and finishes it once the limit is reset", async () => {
    context.importsPerDay = 1;
    await Promise.all(
      Array.from({ length: 12 }, () => createLink(context, ada, { long_url, tags: ['old'] })),
    );
    const rename = () => replaceTag(context, ada, 'old', 'new');
    expect(await rename()).toEqual({ changed: 10, isDone: false });
    await expect(rename()).rejects.toMatchObject({ code: 'rate_limited' });
    context.counter = createMemoryWindowCounter();
    expect(await rename()).toEqual({ changed: 2, isDone: true });
    expect(await listTags(context, ada)).toEqual([{ name: 'new', links: 12 }]);
  });

  it("gives a claimed link an owner's time to extend it, and refuses a token's change that was under way", async () => {
    const { link, manageToken } = await createLink(context, { kind: 'anonymous' }, { long_url });
    const ref = { code: link.code };
    afterNext(context.store, 'get', () => claimLink(context, ada, ref, manageToken));
    const holder = { kind: 'token', tokenHash: hashToken(manageToken) } as const;
    await expect(deleteLink(context, holder, ref)).rejects.toMatchObject({ code: 'forbidden' });
    expect(await context.store.get([link.id])).toMatchObject([
      { ownerId: 'ada', deletedAt: null, purgeAt: link.expiresAt + 365 * DAY_MS },
    ]);
  });
}
