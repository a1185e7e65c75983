import { fieldProblem, MANAGE_TOKEN_PREFIX, type Caller, type NewLink } from '@shorthop/contracts';
import { destinationsOf, exactId, statusOf, type Link, type LinkStore } from '@shorthop/links';
import { hashToken, randomToken, type Clock } from '@shorthop/platform';
import type { CodePool } from '../codes/code-pool';
import type { Idempotency } from '../idempotency/idempotency';
import type { LinkMail } from '../mail/link-mail';
import type { Safety } from '../safety/safety';
import { draftLink } from './link-draft';
import type { LinkPolicy } from './link-fields';
import type { LinkWriter } from './link-writer';
import { createTurns } from './turns';

export interface Created {
  link: Link;
  reused: boolean;
  visible: boolean;
  manageToken?: string;
}

export type LinkCreator = (input: NewLink, caller: Caller, idempotencyKey?: string) => Promise<Created>;

export interface LinkCreatorParts {
  store: LinkStore;
  writer: LinkWriter;
  codes: CodePool;
  idempotency: Idempotency;
  safety: Safety;
  /** Null when no mail can be sent. */
  linkMail: LinkMail | null;
  policy: LinkPolicy;
  clock: Clock;
}

export function createLinkCreator(parts: LinkCreatorParts): LinkCreator {
  const { store, writer, codes, idempotency, safety, linkMail, policy, clock } = parts;
  const inTurn = createTurns();

  async function findReusable({ reusable, ownerId, longUrl }: Link): Promise<Link | undefined> {
    if (!reusable || ownerId === null || longUrl === null) return undefined;
    return (await store.findReusable(ownerId, longUrl)).find((link) => statusOf(link, clock()) === 'active');
  }

  async function renew(code: string, { expiresAt }: Link): Promise<Created> {
    const [link] = await store.get([exactId('', code)]);
    const isLater = (current: Link): boolean => (expiresAt ?? Infinity) > (current.expiresAt ?? Infinity);
    const renewed = await writer.change(link as Link, null, (current) =>
      current.reusable && isLater(current) ? { expiresAt } : {},
    );
    return { ...renewed, reused: true };
  }

  /** Null if the code is someone else's. For a link with a mark, another try of the same request may have won it. */
  async function insert(link: Link): Promise<Created | null> {
    const { added, visible } = await writer.add([link]);
    if (added[0]) return { link, reused: false, visible };
    const [stored] = link.requestMark === null ? [] : await store.get([link.id]);
    if (stored?.requestMark !== link.requestMark || stored.createdAt !== link.createdAt) return null;
    return { link, reused: false, visible: (await writer.change(stored, null, () => ({}))).visible };
  }

  async function create(
    input: NewLink,
    caller: Caller,
    key: string | undefined,
    extras: Partial<Link>,
  ): Promise<Created> {
    // A generated code is skipped when an imported link has it already.
    for (let attempt = 0; ; attempt++) {
      const ledger = key === undefined ? null : idempotency.ledgerFor(caller, key, attempt, input);
      const earlier = await ledger?.read();
      const now = earlier?.at ?? clock();
      const linkWith = await draftLink(input, caller, policy, now);
      const draft = linkWith('');
      const screened = await safety.screen(destinationsOf(draft), input.check_token);

      const carryOut = async (): Promise<Created | null | 'overtaken'> => {
        let promised = earlier;
        if (!promised) {
          const reusable = await findReusable(draft);
          const code = reusable?.code ?? input.alias ?? (await codes.take(input.code_length ?? 8));
          promised = { at: now, code, reused: reusable !== undefined };
          if (ledger && !(await ledger.write(promised))) return 'overtaken';
        }
        if (promised.reused) return renew(promised.code, draft);
        return insert({
          ...linkWith(promised.code),
          ...screened,
          ...extras,
          requestMark: ledger?.mark ?? null,
        });
      };
      // Equal requests wait for each other, so that the second finds the first one's link to reuse.
      const outcome = await (draft.reusable
        ? inTurn(`${String(draft.ownerId)} ${String(draft.longUrl)}`, carryOut)
        : carryOut());

      if (outcome === 'overtaken') return create(input, caller, key, extras);
      if (outcome) return outcome;
      if (input.alias !== undefined) throw fieldProblem('alias_taken', 'alias', 'is taken; choose another');
    }
  }

  async function createAnonymous(input: NewLink, caller: Caller): Promise<Created> {
    const { email } = input;
    if (email !== undefined && !linkMail) {
      throw fieldProblem(
        'mail_not_configured',
        'email',
        'cannot be used, as this Shorthop sends no mail; leave it out',
      );
    }
    const manageToken = randomToken(MANAGE_TOKEN_PREFIX);
    const manageTokenHash = hashToken(manageToken);
    const created = await create(input, caller, undefined, {
      manageTokenHash,
      contact: email === undefined || !linkMail ? null : linkMail.contactFor(email, manageTokenHash),
    });
    await linkMail?.sendManagementLink(created.link);
    return { ...created, manageToken };
  }

  return (input, caller, key) =>
    caller.kind === 'account' ? create(input, caller, key, {}) : createAnonymous(input, caller);
}
