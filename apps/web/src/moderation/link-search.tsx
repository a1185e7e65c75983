import { Search, SearchX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Query } from '../api/client';
import { usePages } from '../api/use-pages';
import type { LinksPage } from '../links/link-calls';
import { Button } from '../ui/button';
import { urlInput } from '../ui/fields';
import { PagedList } from '../ui/paged-list';
import { Empty } from '../ui/states';
import { ModeratedLink } from './moderated-link';

export function LinkSearch(): ReactNode {
  const [kind, setKind] = useState('code');
  const [text, setText] = useState('');
  const [query, setQuery] = useState<Query>();
  return (
    <>
      <form
        className="filters"
        role="search"
        onSubmit={(event) => {
          event.preventDefault();
          setQuery({ [kind]: text.trim() });
        }}
      >
        <select aria-label="Search by" value={kind} onChange={({ target }) => setKind(target.value)}>
          <option value="code">Code</option>
          <option value="host">Destination host</option>
        </select>
        <div className="search">
          <Search />
          <input
            {...urlInput}
            type="search"
            aria-label="Code or host"
            placeholder={kind === 'code' ? 'A code or a short link' : 'example.com'}
            required
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        </div>
        <Button type="submit" look="primary">
          Find
        </Button>
      </form>
      {query ? (
        <Results query={query} />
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

function Results({ query }: { query: Query }): ReactNode {
  return (
    <PagedList
      label="Links found"
      pages={usePages<LinksPage>('/admin/links', query)}
      rowsOf={({ links }) => links.map((link) => <ModeratedLink key={link.short_url} link={link} />)}
      empty={
        <Empty icon={SearchX} title="No links match" text="Check the spelling. Codes are case-sensitive." />
      }
    />
  );
}
