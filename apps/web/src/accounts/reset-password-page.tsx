import { useMutation } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client';
import { refreshSession } from '../api/query-client';
import { leaveAccount } from '../shell/shown-user';
import { Choice } from '../ui/fields';
import { Form, FormError, Submit, type FormValues } from '../ui/form';
import { IncompleteLink } from '../ui/incomplete-link';
import { NarrowPage } from '../ui/page';
import { toast } from '../ui/toasts';
import { useMailedToken } from '../ui/use-mailed-token';
import { NewPasswordField } from './account-fields';
import { useTokenCall } from './use-token-call';

export default function ResetPasswordPage(): ReactNode {
  const token = useMailedToken();
  const withToken = useTokenCall();
  const submission = useMutation({
    async mutationFn({ password = '', keep_api_keys }: FormValues) {
      const outcome = await withToken(
        api.resetPassword({
          body: { token: token ?? '', password, keep_api_keys: Boolean(keep_api_keys) },
        }),
      );
      leaveAccount('/app/sign-in');
      toast(
        outcome === 'done'
          ? 'Password changed. Sign in with the new one.'
          : 'Your first try seems to have gone through. Sign in with the password you chose then.',
      );
      // This browser may be signed in to another account, whose session goes on.
      await refreshSession();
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
      lead="This signs you out everywhere, and revokes your API keys."
      footer={footer}
    >
      <Form submission={submission} onSubmit={submission.mutate}>
        <NewPasswordField label="New password" autoFocus />
        <Choice
          name="keep_api_keys"
          label="Keep my API keys"
          hint="Only if nobody else got into your account. Keys of an unconfirmed address are always revoked."
        />
        <FormError />
        <Submit>Change password</Submit>
      </Form>
    </NarrowPage>
  );
}
