import { useEffect, useRef, type ReactNode } from 'react';
import type { Pages } from '../api/use-list';
import { ShowMore } from './show-more';
import { Failure, Loaded, Loading } from './states';

interface PagedListProps<Answer> {
  label: string;
  pages: Pages<Answer>;
  rowsOf: (page: Answer) => ReactNode[];
  empty: ReactNode;
}

export function PagedList<Answer>({ label, pages, rowsOf, empty }: PagedListProps<Answer>): ReactNode {
  const { data, error, hasNextPage, isFetching, fetchNextPage } = pages;
  const list = useRef<HTMLUListElement>(null);
  const rowsByPage = data?.pages.map(rowsOf) ?? [];
  const rows = rowsByPage.flat();

  // A search may answer an empty page with a cursor, when it has not looked at everything yet.
  const mustLookFurther = hasNextPage && !error && !isFetching && rowsByPage.at(-1)?.length === 0;
  useEffect(() => {
    if (mustLookFurther) void fetchNextPage();
  }, [mustLookFurther, fetchNextPage, data]);

  function ending(): ReactNode {
    if (!hasNextPage) return rows.length === 0 && empty;
    if (error) return <Failure error={error} onRetry={fetchNextPage} />;
    return rows.length === 0 && <Loading />;
  }

  return (
    <div className="card flush">
      <Loaded query={pages}>
        {() => (
          <>
            {rows.length > 0 && (
              <ul ref={list} className="rows" aria-label={label}>
                {rows}
              </ul>
            )}
            {ending()}
            {rows.length > 0 && !error && <ShowMore list={list} pages={pages} />}
          </>
        )}
      </Loaded>
    </div>
  );
}
