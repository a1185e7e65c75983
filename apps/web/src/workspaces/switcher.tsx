import './workspaces.css';
import { ChevronsUpDown, LayoutList, Plus, User, Users } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useLocation, useSearchParams } from 'wouter';
import { Menu, MenuChoices, MenuItem, MenuSeparator } from '../ui/menu';
import { openWorkspace, useWorkspaces } from './current-workspace';
import { NewWorkspaceDialog } from './new-workspace-dialog';

export function Switcher(): ReactNode {
  const { all, current } = useWorkspaces();
  const [path, navigate] = useLocation();
  const isOnWorkspacePage = useSearchParams()[0].has('workspace');
  const [isCreating, setCreating] = useState(false);
  const children = (
    <>
      {current.personal ? <User /> : <Users />}
      <bdi className="clipped">{current.name}</bdi>
      <ChevronsUpDown />
    </>
  );
  return (
    <>
      <Menu
        align="start"
        button={{ children, className: 'button switcher', 'aria-label': `Workspace: ${current.name}` }}
      >
        <MenuChoices
          choices={all.map(({ id, name }) => [id, name])}
          value={current.id}
          onValue={(id) => openWorkspace(id, isOnWorkspacePage ? path : undefined)}
        />
        <MenuSeparator />
        <MenuItem icon={Plus} action={() => setCreating(true)}>
          New workspace
        </MenuItem>
        <MenuItem icon={LayoutList} action={() => navigate('/app/workspaces')}>
          All workspaces
        </MenuItem>
      </Menu>
      {isCreating && <NewWorkspaceDialog onClose={() => setCreating(false)} />}
    </>
  );
}
