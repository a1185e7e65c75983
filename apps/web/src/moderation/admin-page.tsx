import './moderation.css';
import type { User } from '@shorthop/client';
import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'wouter';
import { NarrowPage, Page } from '../ui/page';
import { ActionRecord } from './action-record';
import { LinkSearch } from './link-search';
import { Reports } from './reports';
import { WorkspaceList } from './workspace-list';

const VIEWS = [
  { name: 'reports', label: 'Reports', View: Reports },
  { name: 'search', label: 'Find a link', View: LinkSearch },
  { name: 'workspaces', label: 'Workspaces', View: WorkspaceList },
  { name: 'record', label: 'Record', View: ActionRecord },
] as const;

export default function AdminPage({ user }: { user: User }): ReactNode {
  const [search] = useSearchParams();
  if (user.role !== 'admin') {
    return <NarrowPage icon={Lock} title="For administrators" lead="Your account cannot open this page." />;
  }
  const current = VIEWS.find(({ name }) => name === search.get('view')) ?? VIEWS[0];
  return (
    <Page title="Administration" lead="Review reports, block links and suspend accounts or workspaces.">
      <nav className="segments" aria-label="Administration">
        {VIEWS.map(({ name, label }) => (
          <Link
            key={name}
            href={`/app/admin?view=${name}`}
            aria-current={name === current.name ? 'page' : undefined}
          >
            {label}
          </Link>
        ))}
      </nav>
      <div className="administration stack">
        <current.View />
      </div>
    </Page>
  );
}
