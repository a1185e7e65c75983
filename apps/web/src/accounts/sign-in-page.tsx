import { useMutation } from '@tanstack/react-query';
import { LogIn } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, Redirect, useSearchParams } from 'wouter';
import { useSession } from '../api/session';
import { Form, FormError, Submit, type FormValues } from '../ui/form';
import { NarrowPage } from '../ui/page';
import { EmailField, PasswordField } from './account-fields';
import { nextPage, withNextPage } from './next-page';
import { signIn } from './sign-in';

export default function SignInPage(): ReactNode {
  const { instance, user } = useSession();
  const [search] = useSearchParams();
  const submission = useMutation({
    mutationFn: ({ email, password }: FormValues) => signIn(email, password),
  });
  if (user) return <Redirect to={nextPage(search.get('next'))} replace />;

  const signUp = (
    <>
      New here? <Link href={withNextPage('/app/sign-up', search.get('next'))}>Create an account</Link>
    </>
  );
  return (
    <NarrowPage
      icon={LogIn}
      title="Sign in"
      lead="Welcome back."
      footer={instance.access !== 'private' && signUp}
    >
      <Form submission={submission} onSubmit={submission.mutate}>
        <EmailField autoFocus />
        <PasswordField />
        <FormError />
        <Submit>Sign in</Submit>
      </Form>
      {instance.mail && (
        <Link href="/app/forgot-password" className="small">
          Forgot your password?
        </Link>
      )}
    </NarrowPage>
  );
}
