import type { User } from '@shorthop/client';
import { useQuery } from '@tanstack/react-query';
import { Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { useWorkspace } from './current-workspace';
import { Invitations } from './invitations';
import { MemberRow } from './member-row';
import { NewWorkspaceButton } from './new-workspace-button';
import { canManage } from './rights';
import { membersQuery } from './workspace-calls';

export default function MembersPage({ user }: { user: User }): ReactNode {
  const workspace = useWorkspace();
  const members = useQuery({ ...membersQuery(workspace.id), enabled: !workspace.personal });
  if (workspace.personal) {
    return (
      <Page title="Members">
        <div className="card">
          <Empty
            icon={Users}
            title="This workspace is yours alone"
            text="To work with others, make a shared workspace and invite them. You can move your links there."
          >
            <NewWorkspaceButton />
          </Empty>
        </div>
      </Page>
    );
  }
  return (
    <Page
      title="Members"
      lead={
        <>
          The people who share <bdi>{workspace.name}</bdi>.
        </>
      }
    >
      <div className="card flush">
        <Loaded query={members}>
          {(all) => (
            <ul className="rows" aria-label="Members">
              {all.map((member) => (
                <MemberRow key={member.id} member={member} members={all} accountId={user.id} />
              ))}
            </ul>
          )}
        </Loaded>
      </div>
      {canManage(workspace) && <Invitations />}
    </Page>
  );
}
