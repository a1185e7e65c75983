import { useEffect, useRef, useState, type RefObject } from 'react';
import type { LinkList } from './use-link-list';

interface Place {
  scrollY: number;
  rowCount: number;
  /** The address of the link that was followed. */
  href: string | null;
}

/** Back shows the list as it was left: as many rows, the same scroll, and the focus on the link that was followed. */
export function useReturnToPlace(list: RefObject<HTMLElement | null>, { pages, links }: LinkList): void {
  const { data, error, hasNextPage, isFetching, fetchNextPage } = pages;
  const [place] = useState(() => (history.state as { place?: Place } | null)?.place);
  const hasReturned = useRef(false);

  useEffect(() => {
    function remember({ target }: MouseEvent): void {
      const anchor = target instanceof Element && target.closest('a');
      if (!anchor) return;
      const rowCount = list.current?.children.length ?? 0;
      history.replaceState(
        { place: { scrollY, rowCount, href: anchor.getAttribute('href') } satisfies Place },
        '',
      );
    }
    document.addEventListener('click', remember, true);
    return () => document.removeEventListener('click', remember, true);
  }, [list]);

  useEffect(() => {
    if (!place || hasReturned.current || !data) return;
    if (links.length < place.rowCount && hasNextPage && !error) {
      if (!isFetching) void fetchNextPage();
      return;
    }
    hasReturned.current = true;
    scrollTo(0, place.scrollY);
    const anchors = [...(list.current?.querySelectorAll('a') ?? [])];
    anchors.find((anchor) => anchor.getAttribute('href') === place.href)?.focus({ preventScroll: true });
  });
}
