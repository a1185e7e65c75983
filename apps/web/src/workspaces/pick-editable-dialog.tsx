import type { Workspace } from '@shorthop/client';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { useWorkspaces } from './current-workspace';
import { canEdit } from './rights';

/** For a new link that was started, as by the bookmarklet, in a workspace that cannot take one. */
export function PickEditableDialog({
  onPick,
  onClose,
}: {
  onPick: (workspace: Workspace) => void;
  onClose: () => void;
}): ReactNode {
  const { all } = useWorkspaces();
  return (
    <Dialog title="Choose a workspace" onClose={onClose}>
      <div className="stack">
        <p className="muted">You cannot make links in the one that is open. Where should this link go?</p>
        {all.filter(canEdit).map((workspace) => (
          <Button key={workspace.id} once onClick={() => onPick(workspace)}>
            <bdi className="clipped">{workspace.name}</bdi>
          </Button>
        ))}
      </div>
    </Dialog>
  );
}
