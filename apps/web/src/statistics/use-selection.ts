import { useSearchParams } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import type { LinkAddress } from '../api/link-address';
import { useLinkPage } from '../links/use-link-page';
import { isSameFilter, selectionIn, withSelection, type Filter, type Selection } from './selection';

interface SelectionControl extends Selection {
  chooseRange: (range: Selection['range']) => void;
  hasFilter: (filter: Filter) => boolean;
  toggleFilter: (filter: Filter) => void;
}

/** Keeps the fragment, which holds a management token. */
export function showSearch(search: URLSearchParams, replace = false): void {
  const query = search.toString();
  navigate(location.pathname + (query && `?${query}`) + location.hash, { replace });
}

/** The selection lives in the address, so it can be shared, and Back takes back its last change. */
export function useSelection(): SelectionControl {
  const [search] = useSearchParams();
  const { range, filters } = selectionIn(search);
  const hasFilter = (filter: Filter): boolean => filters.some((other) => isSameFilter(filter, other));
  return {
    range,
    filters,
    hasFilter,
    chooseRange(chosen) {
      // Typing a date is one step for Back, and not one for each digit.
      const isSameStep = chosen === range || (typeof range !== 'string' && typeof chosen !== 'string');
      showSearch(withSelection(search, { range: chosen, filters }), isSameStep);
    },
    toggleFilter(filter) {
      const others = filters.filter((other) => !isSameFilter(filter, other));
      showSearch(withSelection(search, { range, filters: hasFilter(filter) ? others : [...others, filter] }));
    },
  };
}

/** Gives the address of a link's page with this page's range and filters, so that it shows the same figure. */
export function useSelectedLinkPage(): (link: LinkAddress) => string {
  const selection = useSelection();
  const pageOf = useLinkPage();
  return (link) => {
    const page = new URL(pageOf(link), location.origin);
    page.search = withSelection(page.searchParams, selection).toString();
    return page.pathname + page.search;
  };
}
