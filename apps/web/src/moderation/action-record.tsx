import type { AdminActionView } from '@shorthop/contracts';
import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePages, type Page } from '../api/use-pages';
import { ActionButton } from '../ui/button';
import { formatTime, withoutScheme } from '../ui/format';
import { PagedList } from '../ui/paged-list';
import { Empty } from '../ui/states';
import { AccountName } from './account-name';
import { moderate } from './admin-calls';

const VERBS: Record<AdminActionView['action'], string> = {
  block: 'Blocked',
  unblock: 'Unblocked',
  suspend: 'Suspended',
  unsuspend: 'Lifted the suspension of',
  dismiss: 'Dismissed a report of',
};

export function ActionRecord(): ReactNode {
  const pages = usePages<Page & { actions: AdminActionView[] }>('/admin/actions');
  const newestFirst = pages.data?.pages.flatMap(({ actions }) => actions) ?? [];
  const isLatest = (entry: AdminActionView): boolean =>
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

function Entry({ at, by, action, target, isLatest }: AdminActionView & { isLatest: boolean }): ReactNode {
  const isAboutAccount = action === 'suspend' || action === 'unsuspend';
  return (
    <li className="heading">
      <div>
        <p>
          {VERBS[action]}{' '}
          <strong>{isAboutAccount ? <AccountName id={target} /> : withoutScheme(target)}</strong>
        </p>
        <p className="muted small">
          {formatTime(at)} · by <AccountName id={by} />
        </p>
      </div>
      {action === 'suspend' && isLatest && (
        <ActionButton action={() => moderate('DELETE', `/users/${target}/suspend`)} done="Suspension lifted.">
          Lift suspension
        </ActionButton>
      )}
    </li>
  );
}
