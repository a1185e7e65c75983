import './lists.css';
import { Download } from 'lucide-react';
import { useId, type ReactNode, type RefObject } from 'react';
import { ActionButton, Button } from '../ui/button';
import { ShowMore } from '../ui/show-more';
import { Failure, Loaded } from '../ui/states';
import type { LiveList } from './use-live-list';

interface ListCardProps<Page> {
  title: string;
  list: LiveList<Page>;
  /** The element whose children are the rows. */
  rows: RefObject<HTMLElement | null>;
  downloadCsv: () => Promise<void>;
  controls?: ReactNode;
  children: (pages: Page[]) => ReactNode;
}

/** The frame of a list that follows new clicks: its heading, download, failures and further pages. */
export function ListCard<Page>(props: ListCardProps<Page>): ReactNode {
  const { title, list, rows, downloadCsv, controls, children } = props;
  const { pages, isLive, backToFirstPage } = list;
  const titleId = useId();
  return (
    <section className="card flush list-card" aria-labelledby={titleId}>
      <div className="heading">
        <h2 id={titleId}>{title}</h2>
        <div className="actions">
          {controls}
          <ActionButton
            look="quiet"
            aria-label={`Download ${title.toLowerCase()} as CSV`}
            action={downloadCsv}
          >
            <Download /> CSV
          </ActionButton>
        </div>
      </div>
      <Loaded query={pages}>{(data) => children(data.pages)}</Loaded>
      {pages.isFetchNextPageError ? (
        <Failure error={pages.error} onRetry={pages.fetchNextPage} />
      ) : (
        <ShowMore list={rows} pages={pages} />
      )}
      {!isLive && (
        <div className="heading paused">
          <p className="liveness stalled">Paused while you read</p>
          <Button look="quiet" onClick={backToFirstPage}>
            Resume
          </Button>
        </div>
      )}
    </section>
  );
}
