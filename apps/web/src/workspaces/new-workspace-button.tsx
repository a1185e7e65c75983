import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '../ui/button';
import { NewWorkspaceDialog } from './new-workspace-dialog';

export function NewWorkspaceButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button once look="primary" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <Plus /> New workspace
      </Button>
      {isOpen && <NewWorkspaceDialog onClose={() => setOpen(false)} />}
    </>
  );
}
