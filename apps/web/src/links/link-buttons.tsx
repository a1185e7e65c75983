import { CalendarPlus, CopyPlus, FolderInput, Pencil, Trash2, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useSession } from '../api/session';
import { startDuplicate, startEdit } from '../editor/open-editor';
import { claimLink } from '../home/anonymous-links';
import { ActionButton, Button } from '../ui/button';
import { CopyButton } from '../ui/copy-button';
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
  const isDeleted = link.status === 'deleted';
  const { token } = link;

  async function claim(token: string): Promise<void> {
    navigate(pageOf(await claimLink(link, token)), { replace: true });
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
      {isExtending && <ExtendDialog link={link} onClose={() => setExtending(false)} />}
    </div>
  );
}
