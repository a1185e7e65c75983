import { fieldProblem, type Caller, type NewLink } from '@shorthop/contracts';
import { manageTokenOf } from '@shorthop/contracts/manage-token';
import { destinationsOf, statusOf, type Link, type LinkStore } from '@shorthop/links';
import { hashToken, randomToken, type Clock } from '@shorthop/platform';
import type { CodePool } from '../codes/code-pool';
import type { Idempotency, Ledger, Promised } from '../idempotency/idempotency';
import type { LinkMail } from '../mail/link-mail';
import type { Safety } from '../safety/safety';
import { checkEntitlement, draftLink } from './link-draft';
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

interface Order {
  input: NewLink;
  caller: Caller;
  /** Null without an `Idempotency-Key`. */
  ledger: Ledger | null;
  /** Fields of the link that the request does not give. */
  extras: Partial<Link>;
}

/** Null stands for never. */
function laterOf(one: number | null, other: number | null): number | null {
  return one === null || other === null ? null : Math.max(one, other);
}

function reuseOf(
  { createdAt, updatedAt, updatedBy, version, expiresAt }: Link,
  draft: Link,
): Promised['reused'] {
  return { createdAt, updatedAt, updatedBy, version, expiresAt: laterOf(expiresAt, draft.expiresAt) };
}

export function createLinkCreator(parts: LinkCreatorParts): LinkCreator {
  const { store, writer, codes, idempotency, safety, linkMail, policy, clock } = parts;
  const inTurn = createTurns();

  async function findReusable({ reusable, ownerId, longUrl }: Link): Promise<Link | undefined> {
    if (!reusable || ownerId === null || longUrl === null) return undefined;
    return (await store.findReusable(ownerId, longUrl)).find((link) => statusOf(link, clock()) === 'active');
  }

  async function renew(link: Link, { expiresAt }: Link): Promise<Created> {
    const renewed = await writer.change(link, null, (current) =>
      current.reusable ? { expiresAt: laterOf(current.expiresAt, expiresAt) } : {},
    );
    return { ...renewed, reused: true };
  }

  /** The first answer again, if an earlier try of the request is what stored `stored`. */
  async function recognise(link: Link, stored?: Link | null): Promise<Created | null> {
    if (stored?.requestMark !== link.requestMark || stored.createdAt !== link.createdAt) return null;
    return { link, reused: false, visible: (await writer.change(stored, null, () => ({}))).visible };
  }

  /** Null if the code is someone else's. For a link with a mark, another try of the same request may have won it. */
  async function insert(link: Link): Promise<Created | null> {
    const { added, visible } = await writer.add([link]);
    if (added[0]) return { link, reused: false, visible };
    return link.requestMark === null ? null : recognise(link, (await store.get([link.id]))[0]);
  }

  /** Gives an earlier try's answer, whatever has happened to the link since, or finishes that try. */
  async function resume(
    { input, caller, extras }: Order,
    { at, code, reused }: Promised,
  ): Promise<Created | null> {
    const link = { ...(await draftLink(input, caller, policy, at))(code), ...extras };
    const [stored] = await store.get([link.id]);
    if (!stored)
      return insert({ ...link, ...(await safety.screen(destinationsOf(link), input.check_token)) });
    return reused
      ? { ...(await renew(stored, link)), link: { ...link, ...reused } }
      : recognise(link, stored);
  }

  async function begin(order: Order): Promise<Created | null> {
    const { input, caller, ledger, extras } = order;
    checkEntitlement(input, caller);
    const at = clock();
    const linkWith = await draftLink(input, caller, policy, at);
    const draft = linkWith('');
    const screened = await safety.screen(destinationsOf(draft), input.check_token);

    const carryOut = async (): Promise<Created | null> => {
      const reusable = await findReusable(draft);
      const code = reusable?.code ?? input.alias ?? (await codes.take(input.code_length ?? 8));
      const earlier = await ledger?.write({ at, code, reused: reusable ? reuseOf(reusable, draft) : null });
      if (earlier) return resume(order, earlier);
      return reusable ? renew(reusable, draft) : insert({ ...linkWith(code), ...screened, ...extras });
    };
    // Equal requests wait for each other, so that the second finds the first one's link to reuse.
    return draft.reusable
      ? inTurn(`${String(draft.ownerId)} ${String(draft.longUrl)}`, carryOut)
      : carryOut();
  }

  /** A generated code is skipped when an imported link has it already. */
  async function create(orderFor: (attempt: number) => Order): Promise<Created> {
    for (let attempt = 0; ; attempt++) {
      const order = orderFor(attempt);
      const earlier = await order.ledger?.read();
      const created = await (earlier ? resume(order, earlier) : begin(order));
      if (created) return created;
      if (order.input.alias !== undefined)
        throw fieldProblem('alias_taken', 'alias', 'is taken; choose another');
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
    const manageToken = manageTokenOf(randomToken());
    const manageTokenHash = hashToken(manageToken);
    const contact = email === undefined || !linkMail ? null : linkMail.contactFor(email, manageTokenHash);
    const created = await create(() => ({
      input,
      caller,
      ledger: null,
      extras: { manageTokenHash, contact },
    }));
    await linkMail?.sendManagementLink(created.link);
    return { ...created, manageToken };
  }

  return (input, caller, key) => {
    if (caller.kind !== 'account') return createAnonymous(input, caller);
    return create((attempt) => {
      const ledger = key === undefined ? null : idempotency.ledgerFor(caller.id, key, attempt, input);
      return { input, caller, ledger, extras: { requestMark: ledger?.mark ?? null } };
    });
  };
}
