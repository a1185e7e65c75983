import { useMutation } from '@tanstack/react-query';
import { Lock, UserPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, Redirect } from 'wouter';
import { send } from '../api/client';
import { useSession } from '../api/session';
import { Form, FormError, Submit, type FormValues } from '../ui/form';
import { NarrowPage } from '../ui/page';
import { toast } from '../ui/toasts';
import { EmailField, NameFields, NewPasswordField } from './account-fields';
import { signIn } from './sign-in';

export default function SignUpPage(): ReactNode {
  const { instance, user } = useSession();
  const submission = useMutation({
    async mutationFn(body: FormValues) {
      await send('POST', '/auth/sign-up', { body });
      await signIn(body.email, body.password);
      toast(
        instance.mail ? 'Welcome. A link to confirm your address is on its way.' : 'Welcome to Shorthop.',
      );
    },
  });
  if (user) return <Redirect to="/" replace />;

  const footer = (
    <>
      Have an account? <Link href="/app/sign-in">Sign in</Link>
    </>
  );
  if (instance.access === 'private') {
    const lead = 'This Shorthop is private. Ask its operator for an account.';
    return <NarrowPage icon={Lock} title="Sign-up is closed" lead={lead} footer={footer} />;
  }
  return (
    <NarrowPage
      icon={UserPlus}
      title="Create an account"
      lead="Name your links, edit them, and keep them in one place."
      footer={footer}
    >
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
