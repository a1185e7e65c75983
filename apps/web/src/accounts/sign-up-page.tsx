import type { SavedUser } from '@shorthop/client';
import { useMutation } from '@tanstack/react-query';
import { Lock, UserPlus } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { Link, Redirect, useSearchParams } from 'wouter';
import { isProblem, problemOf } from '../api/api-error';
import { api } from '../api/client';
import { useSession } from '../api/session';
import { Form, FormError, Submit, type FormValues } from '../ui/form';
import { NarrowPage } from '../ui/page';
import { EmailField, NameFields, NewPasswordField } from './account-fields';
import { announceSaved } from './announce-saved';
import { nextPage, withNextPage } from './next-page';
import { signIn } from './sign-in';
import { SingleSignOnButton } from './single-sign-on';

export default function SignUpPage(): ReactNode {
  const { instance, user } = useSession();
  const next = useSearchParams()[0].get('next');
  /** The address of an earlier try that made its account, or may have, and then lost the connection. */
  const earlierTry = useRef<string>(null);

  async function signUp({
    firstname = '',
    lastname = '',
    email = '',
    password = '',
  }: FormValues): Promise<SavedUser | undefined> {
    try {
      const created = await api.signUp({ body: { firstname, lastname, email, password } });
      earlierTry.current = email;
      return created;
    } catch (error) {
      if ((problemOf(error)?.status ?? 500) >= 500) earlierTry.current = email;
      if (!isProblem(error, 'email_taken') || earlierTry.current !== email) throw error;
      return undefined;
    }
  }

  const submission = useMutation({
    async mutationFn(values: FormValues) {
      const created = await signUp(values);
      await signIn(values.email, values.password);
      announceSaved('Welcome to Shorthop.', created);
    },
  });
  if (user) return <Redirect to={nextPage(next ?? '/')} replace />;
  if (!instance.password_sign_in) return <Redirect to={withNextPage('/app/sign-in', next)} replace />;

  const footer = (
    <>
      Have an account? <Link href={withNextPage('/app/sign-in', next)}>Sign in</Link>
    </>
  );
  if (instance.access === 'private') {
    const lead = 'This Shorthop is private. Ask an administrator to invite you.';
    return <NarrowPage icon={Lock} title="Sign-up is closed" lead={lead} footer={footer} />;
  }
  return (
    <NarrowPage
      icon={UserPlus}
      title="Create an account"
      lead="Name your links, edit them, and keep them in one place."
      footer={footer}
    >
      <SingleSignOnButton next={nextPage(next ?? '/')} />
      <Form submission={submission} onSubmit={submission.mutate}>
        <NameFields />
        <EmailField />
        <NewPasswordField />
        <FormError />
        <Submit>Create account</Submit>
      </Form>
    </NarrowPage>
  );
}
