import { KeyRound } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '../ui/button';
import { IncompleteLink } from '../ui/incomplete-link';
import { NarrowPage } from '../ui/page';
import { useMailedToken } from '../ui/use-mailed-token';
import { LinkDetails } from './link-details';

export default function ManagePage(): ReactNode {
  const token = useMailedToken();
  // Using a mailed token confirms the address it went to, which a mail scanner must not do by opening the page.
  const [isOpen, setOpen] = useState(false);
  if (!token) return <IncompleteLink />;
  if (isOpen) return <LinkDetails token={token} />;
  return (
    <NarrowPage
      icon={KeyRound}
      title="Manage your link"
      lead="See its statistics, extend it or delete it. Anyone who has this page's address can, so keep it to yourself."
    >
      <Button look="primary" autoFocus onClick={() => setOpen(true)}>
        Continue
      </Button>
    </NarrowPage>
  );
}
