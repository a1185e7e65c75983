import { useQuery } from '@tanstack/react-query';
import { CalendarClock, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client';
import { Button } from '../ui/button';
import { countOf } from '../ui/format';
import { useStore } from '../ui/store';
import { createTabStore } from '../ui/tab-store';
import { EXPIRY_NOTICE_DAYS, listPage, queryOf } from './filters';

/** It comes back when more links are about to expire than were dismissed. */
const dismissedCounts = createTabStore<Record<string, number>>('dismissed-expiring-counts', {});

export function ExpiryNotice({ workspace }: { workspace: string }): ReactNode {
  const dismissed = useStore(dismissedCounts);
  const { data: count = 0 } = useQuery({
    queryKey: ['expiring-links', workspace],
    async queryFn({ signal }) {
      const query = queryOf({ workspace, q: '', tags: [], domain: '', status: 'expiring' });
      return (await api.listLinks({ ...query, limit: 1 }, { signal })).total;
    },
    // Kept, so that it does not push the rows down after Back has returned to one of them.
    gcTime: Infinity,
  });
  if (count <= (dismissed[workspace] ?? 0)) return null;

  return (
    <div className="banner warning" role="status">
      <CalendarClock />
      <p>
        {countOf(count, 'link')} will expire within {EXPIRY_NOTICE_DAYS} days.{' '}
        <Link href={listPage({ status: 'expiring' })}>Review and extend</Link>
      </p>
      <Button
        look="quiet"
        iconOnly
        aria-label="Hide this notice"
        onClick={() => dismissedCounts.set({ ...dismissed, [workspace]: count })}
      >
        <X />
      </Button>
    </div>
  );
}
