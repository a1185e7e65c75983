import type { BulkEdit, Link, Workspace } from '@shorthop/client';
import { canManage } from '../workspaces/rights';

export type Edit = Omit<BulkEdit, 'links'>;
/** What an action needs to know of a link to take itself back. */
export type Before = Pick<Link, 'code' | 'domain' | 'tags' | 'expires_at'>;

export interface BulkAction {
  /** As in "Deleting links". */
  doing: string;
  /** As in "3 links deleted". */
  done: string;
  edit: Edit;
  /** The edit that takes it back for one link, if the account may make it. */
  undoFor?: (link: Before) => Edit;
}

export const deleteAction: BulkAction = {
  doing: 'Deleting',
  done: 'deleted',
  edit: { action: 'delete' },
  undoFor: () => ({ action: 'restore' }),
};

export const restoreAction: BulkAction = {
  doing: 'Restoring',
  done: 'restored',
  edit: { action: 'restore' },
  undoFor: () => ({ action: 'delete' }),
};

export function tagAction(tags: string[]): BulkAction {
  return {
    doing: 'Tagging',
    done: 'tagged',
    edit: { add_tags: tags },
    undoFor: (link) => ({ remove_tags: tags.filter((tag) => !link.tags.includes(tag)) }),
  };
}

export function untagAction(tags: string[]): BulkAction {
  return {
    doing: 'Untagging',
    done: 'untagged',
    edit: { remove_tags: tags },
    undoFor: (link) => ({ add_tags: tags.filter((tag) => link.tags.includes(tag)) }),
  };
}

export function retagAction(from: string, to: string): BulkAction {
  return {
    doing: 'Retagging',
    done: 'retagged',
    edit: { remove_tags: [from], add_tags: [to] },
    undoFor: (link) => ({ add_tags: [from], remove_tags: link.tags.includes(to) ? [] : [to] }),
  };
}

export function moveAction(source: Workspace, target: Workspace): BulkAction {
  return {
    doing: 'Moving',
    done: `moved to “${target.name}”`,
    edit: { action: 'transfer', workspace: target.id },
    undoFor: canManage(target) ? () => ({ action: 'transfer', workspace: source.id }) : undefined,
  };
}

/** `ttl` is the seconds from now that each link lasts at least, or null for ever. */
export function extendAction(ttl: number | null): BulkAction {
  return {
    doing: 'Extending',
    done: 'extended',
    edit: { action: 'extend', ttl },
    // The API takes no expiry in the past, so a link that had expired does so again in a second.
    undoFor: ({ expires_at }) => ({
      set: expires_at !== null && Date.parse(expires_at) <= Date.now() ? { ttl: 1 } : { expires_at },
    }),
  };
}
