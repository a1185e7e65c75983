import type { UserView } from '@shorthop/contracts';
import type { ReactNode } from 'react';
import { Page } from '../ui/page';
import { ApiKeys } from './api-keys';
import { DeleteAccount } from './delete-account';
import { EmailCard, PasswordCard, ProfileCard } from './profile';

export default function SettingsPage({ user }: { user: UserView }): ReactNode {
  const plan = user.plan === 'premium' ? 'Premium plan' : 'Free plan';
  return (
    <Page title="Settings" lead={`${user.email} · ${plan}${user.role === 'admin' ? ' · Administrator' : ''}`}>
      <div className="side-titled stack">
        <ProfileCard user={user} />
        <EmailCard user={user} />
        <PasswordCard user={user} />
        <ApiKeys />
        <DeleteAccount />
      </div>
    </Page>
  );
}
