import { MAILS_PER_DAY } from '@shorthop/contracts/mail-limits';
import { useMutation } from '@tanstack/react-query';
import { KeyRound, Mail, MailX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client';
import { useSession } from '../api/session';
import { Form, FormError, Submit, type FormValues } from '../ui/form';
import { NarrowPage } from '../ui/page';
import { EmailField } from './account-fields';

export default function ForgotPasswordPage(): ReactNode {
  const { instance } = useSession();
  const submission = useMutation({
    mutationFn: ({ email = '' }: FormValues) => api.forgotPassword({ body: { email } }),
  });
  const footer = <Link href="/app/sign-in">Back to sign in</Link>;

  if (!instance.mail) {
    const lead = 'This Shorthop cannot send mail, so it cannot send a reset link. Ask its operator for help.';
    return <NarrowPage icon={MailX} title="Mail is not set up" lead={lead} footer={footer} />;
  }
  if (submission.isSuccess) {
    const lead = `If ${submission.variables.email ?? ''} has an account, we mail it a link to reset its password.`;
    return (
      <NarrowPage icon={Mail} title="Check your mail" lead={lead} footer={footer}>
        <p className="muted small">
          Nothing there? Look in your spam folder. An address gets at most {MAILS_PER_DAY.reset} of these
          mails in 24 hours.
        </p>
      </NarrowPage>
    );
  }
  return (
    <NarrowPage
      icon={KeyRound}
      title="Forgot your password?"
      lead="We will mail you a link to choose a new one."
      footer={footer}
    >
      <Form submission={submission} onSubmit={submission.mutate}>
        <EmailField autoFocus />
        <FormError />
        <Submit>Send the link</Submit>
      </Form>
    </NarrowPage>
  );
}
