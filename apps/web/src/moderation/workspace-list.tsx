import type { AdminWorkspace } from '@shorthop/client';
import { Users } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { useList } from '../api/use-list';
import { Button } from '../ui/button';
import { Facts } from '../ui/facts';
import { formatDate, formatNumber } from '../ui/format';
import { PagedList } from '../ui/paged-list';
import { SearchBox } from '../ui/search-box';
import { Empty } from '../ui/states';
import { AssignOwnerButton, WorkspaceSuspensionButton } from './workspace-buttons';

export function WorkspaceList(): ReactNode {
  const [search, setSearch] = useSearchParams();
  const q = search.get('q') ?? '';
  const [typed, setTyped] = useState(q);
  const pages = useList('listAllWorkspaces', { q });
  return (
    <>
      <form
        className="joined"
        role="search"
        onSubmit={(event) => {
          event.preventDefault();
          if (typed.trim() === q) void pages.refetch();
          else setSearch({ view: 'workspaces', q: typed.trim() }, { replace: true });
        }}
      >
        <SearchBox label="A name, an ID or a member's address" value={typed} onValue={setTyped} />
        <Button type="submit" look="primary">
          Find
        </Button>
      </form>
      <PagedList
        label="Workspaces"
        pages={pages}
        rowsOf={({ workspaces }) =>
          workspaces.map((workspace) => <Row key={workspace.id} workspace={workspace} />)
        }
        empty={
          <Empty
            icon={Users}
            title={q ? 'No workspaces match' : 'No shared workspaces'}
            text="Personal workspaces are not listed here."
          />
        }
      />
    </>
  );
}

function Row({ workspace }: { workspace: AdminWorkspace }): ReactNode {
  const { name, owners, members, created_at, erase_at, suspended, orphaned } = workspace;
  const ownerNames = owners.map(({ email, active }) => (active ? email : `${email} (cannot sign in)`));
  return (
    <li className="stack">
      <div className="line">
        <strong>
          <bdi>{name}</bdi>
        </strong>
        {suspended && <span className="badge danger">Suspended</span>}
        {erase_at && <span className="badge danger">Deleted</span>}
        {orphaned && <span className="badge warning">Needs an owner</span>}
      </div>
      <Facts
        facts={[
          ['Owners', ownerNames.join(', ') || 'None'],
          ['Members', formatNumber(members)],
          ['Created', formatDate(created_at)],
          ['Erased on', erase_at && formatDate(erase_at)],
        ]}
      />
      <div className="actions">
        <WorkspaceSuspensionButton workspace={workspace} />
        {orphaned && <AssignOwnerButton workspace={workspace} />}
      </div>
    </li>
  );
}
