import {
  can,
  Problem,
  tryAgainIn,
  type Action,
  type Actor,
  type LinkRef,
  type Workspace,
} from '@shorthop/contracts';
import { candidateIds, domainNamed, pickMatch, type Link } from '@shorthop/links';
import type { LinkContext } from './context';

type FindContext = Pick<LinkContext, 'store' | 'domains'>;

export function workspaceOf({ ownerId, manageTokenHash, contact }: Link): Workspace {
  return ownerId ?? { tokenHashes: [manageTokenHash, contact?.tokenHash] };
}

/** The link that a call such as `GET /links/{code}?domain=` names. */
export function refOf({ params, query }: { params: { code: string }; query: { domain?: string } }): LinkRef {
  return { code: params.code, domain: query.domain };
}

/** The link that a visit to this code would reach, whoever owns it. */
export async function findAnyLink({ store, domains }: FindContext, ref: LinkRef): Promise<Link | null> {
  return pickMatch(await store.get(candidateIds(domainNamed(ref.domain, domains), ref.code)));
}

/** Past the limit on misses, an unknown code and someone else's get one answer, so that codes cannot be guessed. */
function missOf(actor: Actor, link: Link | null): Problem {
  const retryAfterSeconds = actor.kind === 'anonymous' ? undefined : actor.missesResumeInSeconds;
  if (retryAfterSeconds !== undefined) {
    const detail = `Too many calls on links that are unknown or not yours. ${tryAgainIn(retryAfterSeconds)}`;
    return new Problem('rate_limited', detail, { retryAfterSeconds });
  }
  return link
    ? new Problem(
        'forbidden',
        "This link is someone else's. Use its owner's account or its management token.",
      )
    : new Problem('link_not_found', 'No link has this code. Check its spelling and its domain.');
}

/** Throws a problem unless the link exists and the actor may do `action` to it. */
export async function findLink(
  context: FindContext & Pick<LinkContext, 'writer'>,
  actor: Actor,
  action: Action,
  ref: LinkRef,
): Promise<Link> {
  const link = await findAnyLink(context, ref);
  if (!link || !can(actor, action, workspaceOf(link))) throw missOf(actor, link);
  if (actor.kind !== 'token' || actor.tokenHash !== link.contact?.tokenHash || link.contact.confirmed)
    return link;

  // Only someone who reads the mailbox can hold the mailed token, so using it confirms the address.
  const confirmed = await context.writer.change(link, null, ({ contact }) => ({
    contact: contact && { ...contact, confirmed: true },
  }));
  return confirmed.link;
}
