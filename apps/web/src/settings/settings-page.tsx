import type { User } from '@shorthop/client';
import type { ReactNode } from 'react';
import { Page } from '../ui/page';
import { useAnchor } from '../ui/use-anchor';
import { ApiKeys } from './api-keys';
import { Bookmarklet } from './bookmarklet';
import { DeleteAccount } from './delete-account';
import { EmailCard, PasswordCard, ProfileCard } from './profile';

export default function SettingsPage({ user }: { user: User }): ReactNode {
  useAnchor();
  const plan = user.plan === 'premium' ? 'Premium plan' : 'Free plan';
  return (
    <Page title="Settings" lead={`${user.email} · ${plan}${user.role === 'admin' ? ' · Administrator' : ''}`}>
      <div className="side-titled stack">
        <ProfileCard user={user} />
        <EmailCard user={user} />
        <PasswordCard user={user} />
        <Bookmarklet />
        <ApiKeys />
        <DeleteAccount user={user} />
      </div>
    </Page>
  );
}
