import type { UserView } from '@shorthop/contracts';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { PasswordField } from '../accounts/account-fields';
import { signIn } from '../accounts/sign-in';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { TextField } from '../ui/fields';
import { Form, FormError, Submit, type FormValues } from '../ui/form';
import { leaveAccount } from './shown-user';

/** Lies over the page that was open, which keeps what was typed there. */
export function SessionEnded({ user }: { user: UserView }): ReactNode {
  const submission = useMutation({
    mutationFn: ({ email, password }: FormValues) => signIn(email, password),
  });
  return (
    <Dialog title="You are signed out">
      <Form submission={submission} onSubmit={submission.mutate}>
        <p className="muted">Your session has ended. Sign in to go on: what you typed is still here.</p>
        <TextField
          label="Email"
          name="email"
          type="email"
          autoComplete="username"
          required
          defaultValue={user.email}
        />
        <PasswordField data-autofocus />
        <FormError />
        <div className="actions end">
          <Button onClick={() => leaveAccount()}>Stay signed out</Button>
          <Submit>Sign in</Submit>
        </div>
      </Form>
    </Dialog>
  );
}
