import { Search, SearchX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { queryClient } from '../api/query-client';
import { useList } from '../api/use-list';
import { Button } from '../ui/button';
import { urlInput } from '../ui/fields';
import { PagedList } from '../ui/paged-list';
import { Empty } from '../ui/states';
import { ModeratedLink } from './moderated-link';

interface Query {
  by: 'code' | 'host';
  text: string;
}

export function searchPage({ by, text }: Query): string {
  return `/app/admin?${new URLSearchParams({ view: 'search', [by]: text }).toString()}`;
}

/** The search is kept in the address, so that the record can link to one and Back returns to it. */
export function LinkSearch(): ReactNode {
  const [search, setSearch] = useSearchParams();
  const by = search.has('host') ? 'host' : 'code';
  const text = search.get(by) ?? '';

  function find(query: Query): void {
    if (query.by === by && query.text === text) void queryClient.resetQueries({ queryKey: ['findLinks'] });
    else setSearch({ view: 'search', [query.by]: query.text });
  }

  return (
    <>
      <SearchForm shown={{ by, text }} onFind={find} />
      {text ? (
        <Results by={by} text={text} />
      ) : (
        <div className="card">
          <Empty
            icon={Search}
            title="Find any link"
            text="By its code, or by the host it leads to, subdomains included."
          />
        </div>
      )}
    </>
  );
}

function SearchForm({ shown, onFind }: { shown: Query; onFind: (query: Query) => void }): ReactNode {
  // What was typed counts only while the search that it started from is shown, so that Back refills the form.
  const [edit, setEdit] = useState<Query & { page: string }>();
  const page = searchPage(shown);
  const { by, text } = edit?.page === page ? edit : shown;
  return (
    <form
      className="link-search"
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        setEdit(undefined);
        onFind({ by, text: text.trim() });
      }}
    >
      <select
        aria-label="Search by"
        value={by}
        onChange={({ target }) => setEdit({ page, text, by: target.value as Query['by'] })}
      >
        <option value="code">Code</option>
        <option value="host">Destination host</option>
      </select>
      <input
        {...urlInput}
        type="search"
        aria-label="Code or host"
        placeholder={by === 'code' ? 'A code or a short link' : 'example.com'}
        required
        value={text}
        onChange={({ target }) => setEdit({ page, by, text: target.value })}
      />
      <Button type="submit" look="primary">
        Find
      </Button>
    </form>
  );
}

function Results({ by, text }: Query): ReactNode {
  const advice =
    by === 'code' ? 'Check the spelling. Generated codes are case-sensitive.' : 'No link leads to this host.';
  return (
    <PagedList
      label="Links found"
      pages={useList('findLinks', { [by]: text })}
      rowsOf={({ links }) => links.map((link) => <ModeratedLink key={link.short_url} link={link} />)}
      empty={<Empty icon={SearchX} title="No links match" text={advice} />}
    />
  );
}
