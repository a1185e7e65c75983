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

export interface LinkCall {
  caller: Caller;
  params: { code: string };
  query: { domain?: string };
}

export interface LinkFinder {
  /** The link that a visit to this code would reach, whoever owns it. */
  anyLink(call: Omit<LinkCall, 'caller'>): Promise<Link>;
  /** The caller's own link; any link for an administrator. */
  toRead(call: LinkCall): Promise<Link>;
  toChange(call: LinkCall): Promise<Link>;
}

export function createLinkFinder(store: LinkStore, writer: LinkWriter, domains: Domains): LinkFinder {
  async function anyLink({ params, query }: Omit<LinkCall, 'caller'>): Promise<Link> {
    const link = pickMatch(await store.get(candidateIds(domainNamed(query.domain, domains), params.code)));
    if (link) return link;
    throw new Problem(
      'link_not_found',
      'No link has this code. Check its spelling, and the domain parameter.',
    );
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
    throw new Problem(
      'forbidden',
      "This link is someone else's. Use its owner's account or its management token.",
    );
  }

  return {
    anyLink,
    toChange,
    toRead: (call) =>
      call.caller.kind === 'account' && call.caller.role === 'admin' ? anyLink(call) : toChange(call),
  };
}
