import type { AdminAction } from '@shorthop/client';
import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useList } from '../api/use-list';
import { formatTime, withoutScheme } from '../ui/format';
import { PagedList } from '../ui/paged-list';
import { Empty } from '../ui/states';
import { AccountName } from './account-name';
import { searchPage } from './link-search';
import { LiftSuspensionButton } from './suspension-buttons';
import { WorkspaceName } from './workspace-name';

const VERBS: Record<AdminAction['action'], string> = {
  block: 'Blocked',
  unblock: 'Unblocked',
  suspend: 'Suspended',
  unsuspend: 'Lifted the suspension of',
  suspend_workspace: 'Suspended the workspace',
  unsuspend_workspace: 'Lifted the suspension of the workspace',
  assign_owner: 'Gave an owner to the workspace',
  dismiss: 'Dismissed a report of',
};

export function ActionRecord(): ReactNode {
  const pages = useList('listAdminActions');
  const newestFirst = pages.data?.pages.flatMap(({ actions }) => actions) ?? [];
  const isLatest = (entry: AdminAction): boolean =>
    newestFirst.find(({ target }) => target === entry.target) === entry;
  return (
    <PagedList
      label="Actions"
      pages={pages}
      rowsOf={({ actions }) =>
        actions.map((entry) => (
          <Entry key={entry.at + entry.action + entry.target} {...entry} isLatest={isLatest(entry)} />
        ))
      }
      empty={
        <Empty
          icon={ScrollText}
          title="Nothing on record"
          text="Every block, suspension and dismissal is listed here."
        />
      }
    />
  );
}

function Entry({ at, by, action, target, isLatest }: AdminAction & { isLatest: boolean }): ReactNode {
  const isAboutAccount = action === 'suspend' || action === 'unsuspend';
  const isAboutWorkspace = ['suspend_workspace', 'unsuspend_workspace', 'assign_owner'].includes(action);
  return (
    <li className="heading">
      <div>
        <p>
          {VERBS[action]}{' '}
          <strong>
            {isAboutAccount ? (
              <AccountName id={target} />
            ) : isAboutWorkspace ? (
              <WorkspaceName id={target} />
            ) : (
              <Link href={searchPage({ by: 'code', text: target })}>{withoutScheme(target)}</Link>
            )}
          </strong>
        </p>
        <p className="muted small">
          {formatTime(at)} · by <AccountName id={by} />
        </p>
      </div>
      {action === 'suspend' && isLatest && <LiftSuspensionButton id={target} />}
    </li>
  );
}
