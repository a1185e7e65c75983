import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { EmailField, NameFields, NewPasswordField } from '../accounts/account-fields';
import { announceSaved } from '../accounts/announce-saved';
import { signIn } from '../accounts/sign-in';
import { isProblem } from '../api/api-error';
import { api } from '../api/client';
import { Form, FormError, Submit, type FormValues } from '../ui/form';
import { pageIn } from './current-workspace';

/** Signing up with an invitation also accepts it. */
export function InvitedSignUp({ token, email }: { token: string; email: string }): ReactNode {
  const submission = useMutation({
    async mutationFn({ firstname = '', lastname = '', password = '' }: FormValues) {
      const created = await api
        .signUp({ body: { firstname, lastname, email, password, invitation: token } })
        .catch((error: unknown) => {
          throw isProblem(error, 'email_taken')
            ? new Error('This address has an account already. Sign in to accept.')
            : error;
        });
      await signIn(email, password);
      const { workspaces } = await api.listWorkspaces();
      const joined = workspaces.find(({ personal }) => !personal);
      navigate(joined ? pageIn(joined.id) : '/app/links', { replace: true });
      announceSaved(joined ? `You have joined “${joined.name}”.` : 'Welcome to Shorthop.', created);
    },
  });
  return (
    <Form submission={submission} onSubmit={submission.mutate}>
      <EmailField readOnly value={email} />
      <NameFields />
      <NewPasswordField />
      <FormError />
      <Submit>Create account and join</Submit>
    </Form>
  );
}
