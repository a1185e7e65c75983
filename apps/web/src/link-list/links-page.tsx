import './link-list.css';
import type { User } from '@shorthop/client';
import { Link2, SearchX } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { Link, useLocation, useSearchParams } from 'wouter';
import { startNewLink } from '../editor/open-editor';
import { ClaimNotice } from '../home/claim-notice';
import { Button } from '../ui/button';
import { Page } from '../ui/page';
import { ShowMore } from '../ui/show-more';
import { Empty, Failure, Loaded, Loading } from '../ui/states';
import { useWorkspace } from '../workspaces/current-workspace';
import { canEdit } from '../workspaces/rights';
import { ExpiryNotice } from './expiry-notice';
import { FilterBar } from './filter-bar';
import { filtersIn, listPage, type Filters } from './filters';
import { LinkRow } from './link-row';
import { SelectionBar } from './selection-bar';
import { useLinkList } from './use-link-list';
import { useReturnToPlace } from './use-return-to-place';
import { useSelection } from './use-selection';

export default function LinksPage({ user }: { user: User }): ReactNode {
  const [, navigate] = useLocation();
  const workspace = useWorkspace();
  const filters = { ...filtersIn(useSearchParams()[0]), workspace: workspace.id };
  const list = useLinkList(user.id, filters);
  const { pages, links } = list;
  const selection = useSelection(links, listPage(filters));
  const selected = new Set(selection.links);
  const rows = useRef<HTMLUListElement>(null);
  useReturnToPlace(rows, list);

  // Each filter is a step for Back, but not each word of a search.
  function filter(changes: Partial<Filters>): void {
    navigate(listPage({ ...filters, ...changes }), { replace: 'q' in changes && filters.q !== '' });
  }

  function content(): ReactNode {
    if (links.length === 0) {
      if (pages.error) return <Failure error={pages.error} onRetry={pages.refetch} />;
      if (pages.hasNextPage || pages.isPlaceholderData) return <Loading />;
      return listPage({ ...filters, sort: undefined }) === listPage() ? <NoLinks /> : <NoMatches />;
    }
    return (
      <>
        <SelectionBar list={list} filters={filters} selection={selection} />
        <ul ref={rows} aria-label="Links">
          {links.map((link) => (
            <LinkRow
              key={link.short_url}
              link={link}
              isSelected={selected.has(link)}
              onSelect={selection.toggle}
            />
          ))}
        </ul>
        {pages.error ? (
          <Failure
            error={pages.error}
            onRetry={pages.isFetchNextPageError ? pages.fetchNextPage : pages.refetch}
          />
        ) : (
          <ShowMore list={rows} pages={pages} />
        )}
      </>
    );
  }

  return (
    <Page
      title="Links"
      actions={
        canEdit(workspace) && filters.status !== 'expiring' && <ExpiryNotice workspace={workspace.id} />
      }
    >
      {workspace.personal && <ClaimNotice />}
      <FilterBar filters={filters} onChange={filter} />
      {/* While a new filter loads, the old rows stay in view but cannot be acted on. */}
      <div className="card flush link-list" inert={pages.isPlaceholderData}>
        <Loaded query={pages}>{content}</Loaded>
      </div>
    </Page>
  );
}

function NoMatches(): ReactNode {
  return (
    <Empty icon={SearchX} title="No links match" text="Try other words, or fewer filters.">
      <Link href={listPage()} className="button">
        Clear the filters
      </Link>
    </Empty>
  );
}

function NoLinks(): ReactNode {
  if (!canEdit(useWorkspace()))
    return (
      <Empty
        icon={Link2}
        title="No links yet"
        text="The links that this workspace's editors make appear here."
      />
    );
  return (
    <Empty
      icon={Link2}
      title="No links yet"
      text="Shorten your first link, or bring those you have elsewhere."
    >
      <Button once look="primary" onClick={() => startNewLink()}>
        Shorten a link
      </Button>
      <Link href="/app/import" className="button">
        Import links
      </Link>
    </Empty>
  );
}
