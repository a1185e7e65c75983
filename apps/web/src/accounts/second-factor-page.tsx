import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation, useSearchParams } from 'wouter';
import { api } from '../api/client';
import { Form, FormError, Submit } from '../ui/form';
import { NarrowPage } from '../ui/page';
import { CodeField } from './account-fields';
import { nextPage, withNextPage } from './next-page';
import { useSignIn } from './sign-in';

/** Where a single sign-on leads when the account has a second factor. */
export default function SecondFactorPage(): ReactNode {
  const next = nextPage(useSearchParams()[0].get('next'));
  const [, navigate] = useLocation();
  const { submission } = useSignIn(
    ({ totp = '' }) => api.sendSingleSignOnTotp({ body: { totp } }),
    () => navigate(next, { replace: true }),
  );
  return (
    <NarrowPage
      icon={ShieldCheck}
      title="Enter your code"
      lead="Your account has a second factor."
      footer={<Link href={withNextPage('/app/sign-in', next)}>Start again</Link>}
    >
      <Form submission={submission} onSubmit={submission.mutate}>
        <CodeField />
        <FormError />
        <Submit>Sign in</Submit>
      </Form>
    </NarrowPage>
  );
}
