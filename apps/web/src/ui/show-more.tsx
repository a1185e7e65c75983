import { useEffect, useRef, type ReactNode, type RefObject } from 'react';
import { Button } from './button';
import { focusPlace } from './focus';

interface ShowMoreProps {
  list: RefObject<HTMLElement | null>;
  pages: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => unknown };
  label?: string;
}

/** The first new row takes the button's place on the screen, so it takes the focus too. */
export function ShowMore({ list, pages, label = 'Show more' }: ShowMoreProps): ReactNode {
  const firstNewRow = useRef<number>(null);
  useEffect(() => {
    const row = list.current?.children[firstNewRow.current ?? -1];
    if (!row) return;
    firstNewRow.current = null;
    // Whoever has gone on to a field meanwhile keeps typing there.
    if (!document.activeElement?.matches('input, textarea')) focusPlace(row);
  });
  if (!pages.hasNextPage) return null;

  function showMore(): void {
    firstNewRow.current = list.current?.children.length ?? null;
    void pages.fetchNextPage();
  }

  return (
    <div className="more">
      <Button once busy={pages.isFetchingNextPage} onClick={showMore}>
        {label}
      </Button>
    </div>
  );
}
