import { LogIn } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, Redirect, useSearchParams } from 'wouter';
import { useSession } from '../api/session';
import { Form, FormError, Submit } from '../ui/form';
import { Notice } from '../ui/notice';
import { NarrowPage } from '../ui/page';
import { CodeField, EmailField, PasswordField } from './account-fields';
import { nextPage, withNextPage } from './next-page';
import { sendPassword, useSignIn } from './sign-in';
import { signOnErrorText } from './sign-on-errors';
import { SingleSignOnButton } from './single-sign-on';

export default function SignInPage(): ReactNode {
  const { instance, user } = useSession();
  const [search] = useSearchParams();
  const next = nextPage(search.get('next'));
  const failure = signOnErrorText(search.get('error'));
  const { submission, needsCode } = useSignIn(sendPassword);

  // Someone who is signed in can fail to sign in afresh, and should hear why.
  if (user && failure && submission.isIdle) {
    return (
      <NarrowPage icon={LogIn} title="That sign-in did not work">
        <Notice tone="error">{failure}</Notice>
        <Link href={next} className="button primary">
          Go back
        </Link>
      </NarrowPage>
    );
  }
  if (user) return <Redirect to={next} replace />;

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
      footer={instance.access !== 'private' && instance.password_sign_in && signUp}
    >
      {failure && submission.isIdle && <Notice tone="error">{failure}</Notice>}
      <SingleSignOnButton next={next} />
      {instance.password_sign_in && (
        <Form submission={submission} onSubmit={submission.mutate}>
          <EmailField autoFocus />
          <PasswordField />
          {needsCode && <CodeField />}
          <FormError />
          <Submit>Sign in</Submit>
        </Form>
      )}
      {instance.password_sign_in && instance.mail && (
        <Link href="/app/forgot-password" className="small">
          Forgot your password?
        </Link>
      )}
    </NarrowPage>
  );
}
