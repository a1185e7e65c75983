import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';

interface FoldProps {
  title: string;
  /** What is set inside, for when it is folded. */
  note?: string | false;
  children: ReactNode;
}

export function Fold({ title, note, children }: FoldProps): ReactNode {
  return (
    <details className="fold">
      <summary>
        <ChevronRight />
        {title}
        {note && <span className="badge accent">{note}</span>}
      </summary>
      <div className="stack">{children}</div>
    </details>
  );
}
