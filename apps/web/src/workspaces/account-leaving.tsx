import type { Workspace } from '@shorthop/client';
import { useQueries, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client';
import { SelectField } from '../ui/fields';
import { countOf } from '../ui/format';
import { Notice } from '../ui/notice';
import { pageIn, useWorkspaces } from './current-workspace';
import { canEdit, canManage } from './rights';
import { isLastOwner } from './roles';
import { membersQuery } from './workspace-calls';

/** The value of the field `move_links_to` that stands for no workspace. */
export const ERASE_LINKS = 'erase';

const namesOf = (workspaces: Workspace[]): string =>
  new Intl.ListFormat('en').format(workspaces.map(({ name }) => `“${name}”`));

/** The workspaces that need another owner before this account can be deleted. */
export function useWorkspacesToHandOver(accountId: string): Workspace[] {
  const owned = useWorkspaces().all.filter((workspace) => canManage(workspace) && workspace.members > 1);
  const lists = useQueries({ queries: owned.map(({ id }) => membersQuery(id)) });
  return owned.filter((_, index) => isLastOwner(accountId, lists[index]?.data ?? []));
}

export function HandOverFirst({ workspaces }: { workspaces: Workspace[] }): ReactNode {
  return (
    <Notice tone="info">
      <p>Before you can delete your account, make someone else an owner of:</p>
      <ul className="plain-list">
        {workspaces.map(({ id, name }) => (
          <li key={id}>
            <Link href={pageIn(id, '/app/members')}>
              <bdi>{name}</bdi>
            </Link>
          </li>
        ))}
      </ul>
    </Notice>
  );
}

/** For the form that deletes an account: what becomes of its links, with the offer to move the personal ones. */
export function FateOfLinks({ accountId }: { accountId: string }): ReactNode {
  const { all } = useWorkspaces();
  const shared = all.filter(({ members }) => members > 1);
  const alone = all.filter(({ members, personal }) => members <= 1 && !personal);
  const targets = shared.filter(canEdit);
  const { data: total } = useQuery({
    queryKey: ['personal-links', accountId],
    queryFn: async () => (await api.listLinks({ workspace: accountId, limit: 1 })).total,
  });
  return (
    <>
      {/* Also while the count is unknown, so that nobody erases links without having been offered to move them. */}
      {total !== 0 && targets.length > 0 && (
        <SelectField
          label={total ? `Your ${countOf(total, 'personal link')}` : 'Your personal links'}
          name="move_links_to"
          hint="Moved links keep working, with their history and statistics."
          required
          defaultValue=""
        >
          <option value="" disabled>
            Choose what becomes of them
          </option>
          {targets.map(({ id, name }) => (
            <option key={id} value={id}>
              Move to {name}
            </option>
          ))}
          <option value={ERASE_LINKS}>Erase, so that they stop working</option>
        </SelectField>
      )}
      {total !== 0 && targets.length === 0 && (
        <p className="muted">
          Your personal links stop working, printed ones too. To keep them, first share a workspace with
          someone.
        </p>
      )}
      {alone.length > 0 && (
        <Notice tone="warning">Nobody else is in {namesOf(alone)}, so the links there stop working.</Notice>
      )}
      {shared.length > 0 && <p className="muted">The links in {namesOf(shared)} stay.</p>}
    </>
  );
}
