import type { UserView } from '@shorthop/contracts';
import type { ReactNode } from 'react';
import { CodeField, EmailField, PasswordField } from '../accounts/account-fields';
import { sendPassword, useSignIn } from '../accounts/sign-in';
import { SingleSignOnButton } from '../accounts/single-sign-on';
import { useSession } from '../api/session';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Form, FormError, Submit } from '../ui/form';
import { leaveAccount } from './shown-user';

/** Lies over the page that was open, which keeps what was typed there. */
export function SessionEnded({ user }: { user: UserView }): ReactNode {
  const usesPassword = useSession().instance.password_sign_in && user.has_password;
  const { submission, needsCode } = useSignIn(sendPassword);
  return (
    <Dialog title="You are signed out">
      <Form submission={submission} onSubmit={submission.mutate}>
        <p className="muted">Your session has ended. Sign in to go on: what you typed is still here.</p>
        {/* In another tab, so that this one stays. It reads the session again when it is next shown. */}
        <SingleSignOnButton next="/app/links" target="_blank" />
        {usesPassword && (
          <>
            <EmailField defaultValue={user.email} />
            <PasswordField data-autofocus />
            {needsCode && <CodeField />}
          </>
        )}
        <FormError />
        <div className="actions end">
          <Button onClick={() => leaveAccount()}>Stay signed out</Button>
          {usesPassword && <Submit>Sign in</Submit>}
        </div>
      </Form>
    </Dialog>
  );
}
