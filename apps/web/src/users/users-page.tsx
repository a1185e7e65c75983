import './users.css';
import type { NewInvitation, User } from '@shorthop/client';
import { Lock, SearchX } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { EmailField } from '../accounts/account-fields';
import { api } from '../api/client';
import { useList } from '../api/use-list';
import { Secret } from '../ui/copy-button';
import { DialogButton } from '../ui/dialog';
import { Notice } from '../ui/notice';
import { NarrowPage, Page } from '../ui/page';
import { PagedList } from '../ui/paged-list';
import { SearchBox } from '../ui/search-box';
import { Empty } from '../ui/states';
import { UserRow } from './user-row';

const TYPING_PAUSE_MS = 250;

export default function UsersPage({ user }: { user: User }): ReactNode {
  const [invitation, setInvitation] = useState<NewInvitation>();
  if (user.role !== 'admin') {
    return <NarrowPage icon={Lock} title="For administrators" lead="Your account cannot open this page." />;
  }
  const invite = (
    <DialogButton
      button={{ look: 'primary', children: 'Invite' }}
      title="Invite someone"
      confirm="Create invitation"
      action={async ({ email = '' }) => setInvitation(await api.inviteUser({ body: { email } }))}
    >
      <p className="muted">They get a link that makes an account for this address.</p>
      <EmailField autoComplete="off" data-autofocus />
    </DialogButton>
  );
  return (
    <Page title="Users" lead="Everyone who has an account here." actions={invite}>
      {invitation && (
        <Notice tone="success">
          <p>
            {invitation.mailed ? 'This link was mailed to' : 'No mail was sent. Pass this link to'}{' '}
            {invitation.email}. It works once, for a week, and is not shown again.
          </p>
          <Secret label="invitation link" value={invitation.url} />
        </Notice>
      )}
      <UserList />
    </Page>
  );
}

function UserList(): ReactNode {
  const [typed, setTyped] = useState('');
  const [q, setQ] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setQ(typed.replace(/\s+/g, ' ').trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const pages = useList('listUsers', { q });
  return (
    <>
      <div className="filters" role="search">
        <SearchBox label="Search by name or email" value={typed} onValue={setTyped} />
      </div>
      <PagedList
        label="Users"
        pages={pages}
        rowsOf={({ users }) => users.map((user) => <UserRow key={user.id} user={user} />)}
        empty={<Empty icon={SearchX} title="Nobody matches" text="Try part of a name or an email." />}
      />
    </>
  );
}
