import type { Change, LinkView } from '@shorthop/contracts';
import { useInfiniteQuery } from '@tanstack/react-query';
import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { call } from '../api/client';
import { linkOptions, linkPath } from '../api/link-address';
import { ActionButton, Button } from '../ui/button';
import { formatTime } from '../ui/format';
import { Card } from '../ui/page';
import { Loaded } from '../ui/states';
import { ChangeList } from './change-list';
import { differencesBetween } from './differences';
import { editOrReload } from './link-calls';

const CHANGES_A_PAGE = 1_000;

const ACTIONS: Record<Change['action'], string> = {
  create: 'Created',
  edit: 'Edited',
  delete: 'Deleted',
  restore: 'Restored',
  block: 'Blocked',
  unblock: 'Unblocked',
  claim: 'Claimed',
};

export function History({ link }: { link: LinkView }): ReactNode {
  const history = useInfiniteQuery({
    queryKey: ['history', link.short_url, link.version],
    queryFn: ({ pageParam: before }) =>
      call<{ changes: Change[] }>('GET', linkPath(link, '/history'), linkOptions(link, { before })),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: ({ changes }) => changes[CHANGES_A_PAGE - 1]?.version,
    placeholderData: (previous) => previous,
  });

  return (
    <Card title="History">
      <Loaded query={history}>
        {({ pages }) => (
          <ol className="timeline">
            {pages.flatMap(({ changes }) =>
              changes.map((change) => <Entry key={change.version} change={change} link={link} />),
            )}
          </ol>
        )}
      </Loaded>
      {history.hasNextPage && (
        <Button busy={history.isFetching} onClick={() => void history.fetchNextPage()}>
          Show older changes
        </Button>
      )}
    </Card>
  );
}

function Entry({ change, link }: { change: Change; link: LinkView }): ReactNode {
  const earlier = change.from?.long_url;
  const differences = differencesBetween(change.from, change.to);
  if (change.from?.has_password && change.to?.has_password)
    differences.push({ label: 'Password', to: 'changed' });
  return (
    <li>
      <p>
        <strong>{ACTIONS[change.action]}</strong> <small className="muted">{formatTime(change.at)}</small>
      </p>
      <ChangeList differences={differences} />
      {earlier && earlier !== link.long_url && link.status !== 'deleted' && (
        <ActionButton
          action={() => editOrReload(link, { long_url: earlier })}
          done="Destination changed back."
        >
          <Undo2 /> <span className="clipped">Go back to {earlier}</span>
        </ActionButton>
      )}
    </li>
  );
}
