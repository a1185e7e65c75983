import { Problem, type Caller } from '@shorthop/contracts';
import {
  domainNamed,
  candidateIds,
  pickMatch,
  type Domains,
  type Link,
  type LinkStore,
} from '@shorthop/links';
import type { LinkWriter } from './link-writer';

interface LinkCall {
  caller: Caller;
  params: { code: string };
  query: { domain?: string };
}

export interface LinkFinder {
  /** The link that a visit to this code would reach, whoever owns it. */
  anyLink(call: LinkCall): Promise<Link>;
  /** The caller's own link; any link for an administrator. */
  toRead(call: LinkCall): Promise<Link>;
  toChange(call: LinkCall): Promise<Link>;
}

export async function findByCode(store: LinkStore, domain: string, code: string): Promise<Link | null> {
  return pickMatch(await store.get(candidateIds(domain, code)));
}

/** Past the limit on misses, an unknown code and someone else's get one answer. */
function missFor(caller: Caller, link: Link | null): Problem {
  const retryAfterSeconds = caller.kind === 'anonymous' ? undefined : caller.missesResumeInSeconds;
  if (retryAfterSeconds !== undefined) {
    const detail = `Too many calls on links that are unknown or not yours. Try again in ${retryAfterSeconds} s.`;
    return new Problem('rate_limited', detail, { retryAfterSeconds });
  }
  if (!link)
    return new Problem(
      'link_not_found',
      'No link has this code. Check its spelling, and the domain parameter.',
    );
  return new Problem(
    'forbidden',
    "This link is someone else's. Use its owner's account or its management token.",
  );
}

export function createLinkFinder(store: LinkStore, writer: LinkWriter, domains: Domains): LinkFinder {
  async function anyLink({ caller, params, query }: LinkCall): Promise<Link> {
    const link = await findByCode(store, domainNamed(query.domain, domains), params.code);
    if (link) return link;
    throw missFor(caller, null);
  }

  /** Only someone who reads the mailbox can hold the mailed token, so using it confirms the address. */
  async function confirmContact(link: Link): Promise<Link> {
    if (link.contact?.confirmed) return link;
    const confirmed = await writer.change(link, null, ({ contact }) => ({
      contact: contact && { ...contact, confirmed: true },
    }));
    return confirmed.link;
  }

  async function toChange(call: LinkCall): Promise<Link> {
    const { caller } = call;
    const link = await anyLink(call);
    if (caller.kind === 'account' && caller.id === link.ownerId) return link;
    if (caller.kind === 'token' && caller.tokenHash === link.manageTokenHash) return link;
    if (caller.kind === 'token' && caller.tokenHash === link.contact?.tokenHash) return confirmContact(link);
    throw missFor(caller, link);
  }

  return {
    anyLink,
    toChange,
    toRead: (call) =>
      call.caller.kind === 'account' && call.caller.role === 'admin' ? anyLink(call) : toChange(call),
  };
}
