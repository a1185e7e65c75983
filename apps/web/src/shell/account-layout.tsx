import './account-layout.css';
import type { UserView } from '@shorthop/contracts';
import { Menu, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useSession } from '../api/session';
import { Editor } from '../editor/editor';
import { startNewLink } from '../editor/open-editor';
import { BulkProgress } from '../link-list/bulk-progress';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { useShortcut } from '../ui/use-shortcut';
import { useWorkspace } from '../workspaces/current-workspace';
import { canEdit } from '../workspaces/rights';
import { Switcher } from '../workspaces/switcher';
import { Brand } from './brand';
import { SessionEnded } from './session-ended';
import { Sidebar } from './sidebar';

export default function AccountLayout({
  user,
  children,
}: {
  user: UserView;
  children: ReactNode;
}): ReactNode {
  const hasSession = useSession().user !== null;
  const mayCreate = canEdit(useWorkspace());
  useShortcut('c', () => startNewLink());
  const [showsDrawer, setShowsDrawer] = useState(false);
  const closeDrawer = (): void => setShowsDrawer(false);
  return (
    <div className="account-layout">
      <header className="sidebar">
        <Button
          look="quiet"
          iconOnly
          aria-label="Menu"
          aria-haspopup="dialog"
          onClick={() => setShowsDrawer(true)}
        >
          <Menu />
        </Button>
        <Brand href="/app/links" />
        <Switcher />
        {mayCreate && (
          <Button once look="primary" aria-keyshortcuts="C" onClick={() => startNewLink()}>
            <Plus /> New link <kbd aria-hidden>C</kbd>
          </Button>
        )}
        <Sidebar user={user} />
      </header>
      {children}
      <Editor />
      <BulkProgress />
      {showsDrawer && (
        <Dialog title="Menu" size="drawer" onClose={closeDrawer}>
          <Sidebar user={user} onNavigate={closeDrawer} />
        </Dialog>
      )}
      {!hasSession && <SessionEnded user={user} />}
    </div>
  );
}
