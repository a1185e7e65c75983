import { Unlink } from 'lucide-react';
import type { ReactNode } from 'react';
import { NarrowPage } from './page';

export function IncompleteLink(): ReactNode {
  return (
    <NarrowPage
      icon={Unlink}
      title="This link is incomplete"
      lead="Its ending is missing. Open it again, or copy all of it into the address bar."
    />
  );
}
