import { LogIn } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { api } from '../api/client';
import { Form, FormError, Submit } from '../ui/form';
import { IncompleteLink } from '../ui/incomplete-link';
import { NarrowPage } from '../ui/page';
import { useMailedToken } from '../ui/use-mailed-token';
import { CodeField } from './account-fields';
import { useSignIn } from './sign-in';

export default function SignInLinkPage(): ReactNode {
  const token = useMailedToken();
  const [, navigate] = useLocation();
  const { submission, needsCode } = useSignIn(
    ({ totp }) => api.signInWithLink({ body: { token: token ?? '', totp } }),
    () => navigate('/app/links', { replace: true }),
  );
  if (!token) return <IncompleteLink />;
  return (
    <NarrowPage icon={LogIn} title="Sign in with a link" lead="The operator made this link. It works once.">
      <Form submission={submission} onSubmit={submission.mutate}>
        {needsCode && <CodeField />}
        <FormError />
        <Submit>Sign in</Submit>
      </Form>
    </NarrowPage>
  );
}
