import { Lock } from 'lucide-react';
import { Fragment, useLayoutEffect, type ReactNode } from 'react';
import { Link, useSearchParams } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { Notice } from '../ui/notice';
import { NarrowPage } from '../ui/page';
import { useWorkspaces } from './current-workspace';

/** Surrounds a page that shows one workspace. The page starts afresh in each, and its address says which. */
export function InWorkspace({ children }: { children: ReactNode }): ReactNode {
  const { all, current } = useWorkspaces();
  const isNamed = Boolean(useSearchParams()[0].get('workspace'));
  const hasChoice = all.length > 1;

  // Added here, so that no link or filter has to carry it along.
  useLayoutEffect(() => {
    if (!hasChoice || isNamed) return;
    const url = new URL(location.href);
    url.searchParams.set('workspace', current.id);
    navigate(url, { replace: true, state: history.state as unknown });
  }, [hasChoice, isNamed, current.id]);

  if (!all.some(({ id }) => id === current.id)) {
    return (
      <NarrowPage
        icon={Lock}
        title="You cannot open this workspace"
        lead="You are not a member of it, or it has been deleted. One of its owners can invite you."
      >
        <Link href="/app/workspaces" className="button primary">
          See your workspaces
        </Link>
      </NarrowPage>
    );
  }
  return (
    <Fragment key={current.id}>
      {current.suspended && (
        <div className="page-notice">
          <Notice tone="warning">
            An administrator has suspended this workspace. Its links are blocked, and nothing in it can be
            changed.
          </Notice>
        </div>
      )}
      {children}
    </Fragment>
  );
}
