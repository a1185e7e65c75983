import { CalendarPlus, CopyPlus, FolderInput, FolderOutput, Pencil, Trash2, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useSession } from '../api/session';
import { startDuplicate, startEdit } from '../editor/open-editor';
import { claimLink } from '../home/anonymous-links';
import { ActionButton, Button } from '../ui/button';
import { CopyButton } from '../ui/copy-button';
import { useCanMove, useWorkspaceOf } from '../workspaces/current-workspace';
import { MoveLinkDialog } from '../workspaces/move-dialog';
import { canEdit } from '../workspaces/rights';
import { ExtendDialog, useExtensions } from './extend-dialog';
import { deleteWithUndo, restoreAndTell, type OpenedLink } from './link-calls';
import { useLinkPage } from './use-link-page';

/** What can be done on a link's page. A management token cannot edit, but an account can claim with it. */
export function LinkButtons({ link }: { link: OpenedLink }): ReactNode {
  const { user } = useSession();
  const [, navigate] = useLocation();
  const pageOf = useLinkPage();
  const canExtend = useExtensions(link).length > 0;
  const [isExtending, setExtending] = useState(false);
  const [isMoving, setMoving] = useState(false);
  const workspace = useWorkspaceOf(link);
  const mayMove = useCanMove(link);
  const isDeleted = link.status === 'deleted';
  const { token } = link;

  async function claim(token: string): Promise<void> {
    navigate(pageOf(await claimLink(link, token)), { replace: true });
  }

  if (!token && !canEdit(workspace)) {
    return (
      !isDeleted && (
        <div className="actions">
          <CopyButton look="primary" text={link.short_url} />
        </div>
      )
    );
  }
  return (
    <div className="actions">
      {!isDeleted && (
        <>
          <CopyButton look="primary" text={link.short_url} />
          {!token && (
            <>
              <Button once aria-haspopup="dialog" onClick={() => startEdit(link)}>
                <Pencil /> Edit
              </Button>
              <Button once aria-haspopup="dialog" onClick={() => startDuplicate(link)}>
                <CopyPlus /> Duplicate
              </Button>
            </>
          )}
          {token && user && (
            <ActionButton action={() => claim(token)} done="The link is in your account now.">
              <FolderInput /> Add to my account
            </ActionButton>
          )}
          {mayMove && (
            <Button once aria-haspopup="dialog" onClick={() => setMoving(true)}>
              <FolderOutput /> Move
            </Button>
          )}
          {canExtend && (
            <Button once aria-haspopup="dialog" onClick={() => setExtending(true)}>
              <CalendarPlus /> Extend
            </Button>
          )}
        </>
      )}
      {/* One button for both directions, so that Restore appears where the focus already is. */}
      <ActionButton action={() => (isDeleted ? restoreAndTell(link) : deleteWithUndo(link))}>
        {isDeleted ? <Undo2 /> : <Trash2 />} {isDeleted ? 'Restore' : 'Delete'}
      </ActionButton>
      {isMoving && <MoveLinkDialog link={link} onClose={() => setMoving(false)} />}
      {isExtending && <ExtendDialog link={link} onClose={() => setExtending(false)} />}
    </div>
  );
}
