import './links.css';
import { Link2, Plus, Search, SearchX, X } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { Link, useLocation, useSearchParams } from 'wouter';
import { withQuery } from '../api/client';
import { usePages } from '../api/use-pages';
import { Button } from '../ui/button';
import { Page } from '../ui/page';
import { PagedList } from '../ui/paged-list';
import { Empty } from '../ui/states';
import type { LinksPage as Answer } from './link-calls';
import { LinkRow } from './link-row';

const TYPING_PAUSE_MS = 250;
const STATUSES = {
  '': 'All but deleted',
  active: 'Active',
  expired: 'Expired',
  blocked: 'Blocked',
  deleted: 'Deleted',
};

function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

export default function LinksPage(): ReactNode {
  const [path, navigate] = useLocation();
  const { q = '', tag = '', status = '' } = Object.fromEntries(useSearchParams()[0]);
  const filter = (changes: Record<string, string>): void =>
    navigate(withQuery(path, { q, tag, status, ...changes }), { replace: true });
  const query = { q: useSettled(q.trim()), tag, status };
  const pages = usePages<Answer>('/links', query);

  const empty = Object.values(query).some(Boolean) ? (
    <Empty icon={SearchX} title="No links match" text="Try other words, or another status.">
      <Button onClick={() => navigate(path)}>Clear the filters</Button>
    </Empty>
  ) : (
    <Empty
      icon={Link2}
      title="No links yet"
      text="Shorten your first link, or bring those you have elsewhere."
    >
      <Link href="/" className="button primary">
        Shorten a link
      </Link>
      <Link href="/app/import" className="button">
        Import links
      </Link>
    </Empty>
  );

  return (
    <Page
      title="Links"
      actions={
        <Link href="/" className="button primary">
          <Plus /> New link
        </Link>
      }
    >
      <div className="filters" role="search">
        <div className="search">
          <Search />
          <input
            type="search"
            aria-label="Search links"
            placeholder="Search links"
            maxLength={200}
            value={q}
            onChange={({ target }) => filter({ q: target.value })}
          />
        </div>
        <select
          aria-label="Status"
          value={status}
          onChange={({ target }) => filter({ status: target.value })}
        >
          {Object.entries(STATUSES).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        {tag && (
          <Button title="Stop filtering by this tag" onClick={() => filter({ tag: '' })}>
            <span className="clipped">Tag: {tag}</span> <X />
          </Button>
        )}
      </div>
      <PagedList
        label="Links"
        pages={pages}
        rowsOf={({ links }) => links.map((link) => <LinkRow key={link.short_url} link={link} />)}
        empty={empty}
      />
    </Page>
  );
}
