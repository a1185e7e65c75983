import type { Actor } from '@shorthop/contracts';
import type { Link } from '@shorthop/links';
import type { LinkContext } from './context';
import { findLink, refOf } from './find-link';

export interface LinkFinder {
  toRead(call: { caller: Actor } & Parameters<typeof refOf>[0]): Promise<Link>;
}

export function createLinkFinder(context: LinkContext): LinkFinder {
  return { toRead: (call) => findLink(context, call.caller, 'read', refOf(call)) };
}
