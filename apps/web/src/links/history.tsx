import type { Change, Link } from '@shorthop/client';
import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { Undo2 } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { api } from '../api/client';
import { ActionButton } from '../ui/button';
import { formatTime } from '../ui/format';
import { Card } from '../ui/page';
import { ShowMore } from '../ui/show-more';
import { Loaded } from '../ui/states';
import { useWorkspaceOf } from '../workspaces/current-workspace';
import { canEdit } from '../workspaces/rights';
import { ChangeList } from './change-list';
import { mainDestinations, shortDestination } from './destinations';
import { stepsOf, type Destinations, type Step } from './history-steps';
import { editOrReload } from './link-calls';

const ACTIONS: Record<Change['action'], string> = {
  create: 'Created',
  edit: 'Edited',
  delete: 'Deleted',
  restore: 'Restored',
  block: 'Blocked',
  unblock: 'Unblocked',
  claim: 'Claimed',
  transfer: 'Moved to another workspace',
};

const MEANS: Partial<Record<Change['actor']['kind'], string>> = {
  api_key: ', with an API key',
  import: ', in an import',
};

export function History({ link }: { link: Link }): ReactNode {
  const { code, domain, version } = link;
  const list = useRef<HTMLOListElement>(null);
  const history = useInfiniteQuery({
    queryKey: ['getLinkHistory', code, domain, version],
    queryFn: ({ pageParam: before }) => api.getLinkHistory({ code, domain, before }),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: ({ next_before }) => next_before,
    placeholderData: keepPreviousData,
  });

  return (
    <Card title="History">
      <Loaded query={history}>
        {({ pages }) => (
          <ol ref={list} className="timeline">
            {stepsOf(
              pages.flatMap(({ changes }) => changes),
              link,
            ).map((step) => (
              <Entry key={step.change.version} {...step} link={link} />
            ))}
          </ol>
        )}
      </Loaded>
      <ShowMore list={list} pages={history} label="Show older changes" />
    </Card>
  );
}

function Entry({ change, differences, earlier, link }: Step & { link: Link }): ReactNode {
  const mayEdit = canEdit(useWorkspaceOf(link));
  return (
    <li>
      <p>
        <strong>{ACTIONS[change.action]}</strong> by <bdi>{change.by_name}</bdi>
        {MEANS[change.actor.kind]} <small className="muted">{formatTime(change.at)}</small>
      </p>
      <ChangeList differences={differences} />
      {earlier && mayEdit && link.status !== 'deleted' && <StepBack link={link} to={earlier} />}
    </li>
  );
}

function StepBack({ link, to }: { link: Link; to: Destinations }): ReactNode {
  const places = mainDestinations(to).map(({ url }) => shortDestination(url));
  const endsSplit = link.split.length > 0 && to.split.length === 0;
  return (
    <ActionButton
      action={() => editOrReload(link, { long_url: to.long_url ?? undefined, split: to.split })}
      done="Destination changed back."
    >
      <Undo2 />
      <span className="clipped">
        {endsSplit ? 'End the split and go' : 'Go'} back to {places.join(' and ')}
      </span>
    </ActionButton>
  );
}
