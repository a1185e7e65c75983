import type { ComponentProps, ReactNode } from 'react';
import { useSession } from '../api/session';
import { PasswordField } from './account-fields';
import { singleSignOnUrl } from './single-sign-on';

function useUsesPassword(): boolean {
  const { instance, user } = useSession();
  return instance.password_sign_in && user?.has_password !== false;
}

/** What a sensitive change asks for: the password or, from an account that has none, a fresh sign-in. */
export function ProofField(props: ComponentProps<typeof PasswordField>): ReactNode {
  const { instance } = useSession();
  if (useUsesPassword()) return <PasswordField {...props} />;
  return (
    <p className="muted small">
      This needs a sign-in from the last few minutes.{' '}
      {instance.single_sign_on && (
        <a href={singleSignOnUrl(instance, { next: '/app/settings', fresh: 'true' })}>Sign in again</a>
      )}
    </p>
  );
}
