import { isDeepStrictEqual } from 'node:util';
import { Problem, type Caller, type LinkEdit } from '@shorthop/contracts';
import { destinationsOf, type Link } from '@shorthop/links';
import type { Clock } from '@shorthop/platform';
import { soonerOf } from '../expiry/schedule';
import type { Safety } from '../safety/safety';
import { fieldsOf, needsAccount, type LinkPolicy } from './link-fields';
import type { Author, LinkWriter } from './link-writer';

type Written = ReturnType<LinkWriter['change']>;

export interface LinkEditor {
  edit(link: Link, edit: LinkEdit, caller: Caller, ifMatch?: string): Written;
  delete(link: Link, caller: Caller, ifMatch?: string): Written;
  restore(link: Link, caller: Caller): Written;
}

/** Proxies that compress turn an ETag into a weak one, and people leave out the quotes; both still name a version. */
function checkVersion(link: Link, ifMatch: string | undefined): void {
  const named = ifMatch?.split(',').map((tag) => tag.trim().replace(/^(?:W\/)?"(.*)"$/, '$1'));
  if (!named || named.includes('*') || named.includes(String(link.version))) return;
  throw new Problem(
    'version_mismatch',
    `The link is now at version ${link.version}. Read it again, then retry.`,
  );
}

function checkNotPurged({ purgedAt, deletedAt }: Link): void {
  if (purgedAt === null) return;
  throw new Problem(
    deletedAt === null ? 'link_expired' : 'link_deleted',
    'This link was erased for good. Make a new one.',
  );
}

function authorOf(caller: Caller, action: NonNullable<Author>['action']): Author {
  return { by: caller.kind === 'account' ? caller.id : null, action };
}

export function createLinkEditor(
  writer: LinkWriter,
  safety: Safety,
  policy: LinkPolicy,
  clock: Clock,
): LinkEditor {
  return {
    async edit(link, edit, caller, ifMatch) {
      const pastToken = Object.keys(edit).find((name) => name !== 'ttl' && name !== 'expires_at');
      if (caller.kind === 'token' && pastToken) {
        throw needsAccount(
          caller,
          pastToken,
          'cannot be changed with a management token, which only sets the expiry',
        );
      }
      const fields = await fieldsOf(edit, caller, policy, clock());
      const named = destinationsOf({ longUrl: null, rules: [], split: [], ...fields });
      const { recheckAt } = await safety.screen(named, edit.check_token);
      return writer.change(link, authorOf(caller, 'edit'), (current) => {
        checkNotPurged(current);
        checkVersion(current, ifMatch);
        if (current.deletedAt !== null)
          throw new Problem('link_deleted', 'Restore this link before editing it.');
        if (isDeepStrictEqual({ ...current, ...fields }, current)) return {};
        return { ...fields, reusable: false, recheckAt: soonerOf(recheckAt, current.recheckAt) };
      });
    },

    delete: (link, caller, ifMatch) =>
      writer.change(link, authorOf(caller, 'delete'), (current) => {
        checkVersion(current, ifMatch);
        return current.purgedAt === null ? { deletedAt: current.deletedAt ?? clock(), reusable: false } : {};
      }),

    async restore(link, caller) {
      const { recheckAt } = await safety.screen(link.deletedAt === null ? [] : destinationsOf(link));
      return writer.change(link, authorOf(caller, 'restore'), (current) => {
        checkNotPurged(current);
        return { deletedAt: null, recheckAt: soonerOf(recheckAt, current.recheckAt) };
      });
    },
  };
}
