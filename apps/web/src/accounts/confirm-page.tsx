import { useMutation } from '@tanstack/react-query';
import { CircleCheck, MailCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client';
import { refreshSession } from '../api/query-client';
import { Form, FormError, Submit } from '../ui/form';
import { IncompleteLink } from '../ui/incomplete-link';
import { NarrowPage } from '../ui/page';
import { useMailedToken } from '../ui/use-mailed-token';
import { useTokenCall } from './use-token-call';

export default function ConfirmPage(): ReactNode {
  const token = useMailedToken();
  const withToken = useTokenCall();
  const submission = useMutation({
    mutationFn: () => withToken(api.verifyEmail({ body: { token: token ?? '' } })),
    onSuccess: refreshSession,
  });

  if (!token) return <IncompleteLink />;
  if (submission.isSuccess) {
    return (
      <NarrowPage
        icon={CircleCheck}
        title="Address confirmed"
        lead={
          submission.data === 'done'
            ? 'Thank you. There is nothing more to do.'
            : 'Your first try seems to have gone through. Settings shows whether it did.'
        }
      >
        <Link href="/" className="button primary">
          Shorten a link
        </Link>
      </NarrowPage>
    );
  }
  const footer = (
    <>
      Link too old? <Link href="/app/settings">Get a new one</Link>
    </>
  );
  return (
    <NarrowPage
      icon={MailCheck}
      title="Confirm your address"
      lead="Shorthop will then remind you before your links expire."
      footer={footer}
    >
      <Form submission={submission} onSubmit={() => submission.mutate()}>
        <FormError />
        <Submit>Confirm my address</Submit>
      </Form>
    </NarrowPage>
  );
}
