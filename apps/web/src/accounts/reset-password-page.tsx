import { useMutation } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { send } from '../api/client';
import { refreshSession } from '../api/query-client';
import { Form, FormError, Submit, type FormValues } from '../ui/form';
import { IncompleteLink } from '../ui/incomplete-link';
import { NarrowPage } from '../ui/page';
import { toast } from '../ui/toasts';
import { useMailedToken } from '../ui/use-mailed-token';
import { NewPasswordField } from './account-fields';

export default function ResetPasswordPage(): ReactNode {
  const token = useMailedToken();
  const [, navigate] = useLocation();
  const submission = useMutation({
    async mutationFn({ password }: FormValues) {
      await send('POST', '/auth/reset-password', { body: { token, password } });
      await refreshSession();
      navigate('/app/sign-in', { replace: true });
      toast('Password changed. Sign in with the new one.');
    },
  });
  if (!token) return <IncompleteLink />;

  const footer = (
    <>
      Link too old? <Link href="/app/forgot-password">Get a new one</Link>
    </>
  );
  return (
    <NarrowPage
      icon={KeyRound}
      title="Choose a new password"
      lead="This signs you out everywhere."
      footer={footer}
    >
      <Form submission={submission} onSubmit={submission.mutate}>
        <NewPasswordField label="New password" autoFocus />
        <FormError />
        <Submit>Change password</Submit>
      </Form>
    </NarrowPage>
  );
}
