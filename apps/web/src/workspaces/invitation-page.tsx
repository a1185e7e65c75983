import type { InvitationPreview } from '@shorthop/client';
import { useMutation, useQuery } from '@tanstack/react-query';
import { MailX, UserPlus } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { withNextPage } from '../accounts/next-page';
import { SingleSignOnButton } from '../accounts/single-sign-on';
import { problemOf } from '../api/api-error';
import { api } from '../api/client';
import { signOut, useSession } from '../api/session';
import { leaveAccount } from '../shell/shown-user';
import { ActionButton } from '../ui/button';
import { Form, FormError, Submit } from '../ui/form';
import { IncompleteLink } from '../ui/incomplete-link';
import { Notice } from '../ui/notice';
import { NarrowPage } from '../ui/page';
import { Loaded } from '../ui/states';
import { useStore } from '../ui/store';
import { createTabStore } from '../ui/tab-store';
import { toast } from '../ui/toasts';
import { useMailedToken } from '../ui/use-mailed-token';
import { pageIn } from './current-workspace';
import { InvitedSignUp } from './invited-sign-up';
import { ROLES } from './roles';
import { changeWorkspace } from './workspace-calls';

const THIS_PAGE = '/app/invitation';
const SIGN_IN_PAGE = withNextPage('/app/sign-in', THIS_PAGE);

/** Keeps the token during a sign-in. In that page's query it would reach logs. */
const lastToken = createTabStore<string | null>('invitation', null);

interface InvitationProps {
  token: string;
  invitation: InvitationPreview;
}

export default function InvitationPage(): ReactNode {
  const mailed = useMailedToken();
  const kept = useStore(lastToken);
  const token = mailed ?? kept;
  useEffect(() => {
    if (mailed) lastToken.set(mailed);
  }, [mailed]);
  return token ? <Preview key={token} token={token} /> : <IncompleteLink />;
}

function Preview({ token }: { token: string }): ReactNode {
  const { user } = useSession();
  const preview = useQuery({
    queryKey: ['previewInvitation', token],
    queryFn: () => api.previewInvitation({ body: { token } }),
    // Accepting uses it up, and the page must not then call it invalid.
    staleTime: 'static',
  });
  if (problemOf(preview.error)?.field === 'token') {
    return (
      <NarrowPage
        icon={MailX}
        title="This invitation no longer works"
        lead={`It has been used or withdrawn, or is more than a week old. ${user ? 'You may have joined already. If not' : 'If you have not joined yet'}, ask for a new one.`}
      >
        <Link
          href={user ? '/app/workspaces' : withNextPage('/app/sign-in', '/app/workspaces')}
          className="button primary"
        >
          {user ? 'See your workspaces' : 'Sign in to your account'}
        </Link>
      </NarrowPage>
    );
  }
  return <Loaded query={preview}>{(invitation) => <Offer token={token} invitation={invitation} />}</Loaded>;
}

function Offer({ token, invitation }: InvitationProps): ReactNode {
  const { email, role, workspace_name, invited_by, can_sign_up } = invitation;
  const { instance, user } = useSession();
  const offersSignUp = can_sign_up && instance.password_sign_in;
  const asRole = role ? ` Your role will be ${ROLES[role].label}.` : '';
  return (
    <NarrowPage
      icon={UserPlus}
      title={`Join ${workspace_name === null ? 'this Shorthop' : `“${workspace_name}”`}`}
      lead={`${invited_by} has invited ${email}.${asRole}`}
      footer={
        !user &&
        offersSignUp && (
          <>
            Have an account? <Link href={SIGN_IN_PAGE}>Sign in to accept</Link>
          </>
        )
      }
    >
      {user ? (
        user.email === email ? (
          <Accept token={token} invitation={invitation} />
        ) : (
          <WrongAddress email={user.email} />
        )
      ) : offersSignUp ? (
        <>
          <InvitedSignUp token={token} email={email} />
          <SingleSignOnButton next={THIS_PAGE} />
        </>
      ) : (
        <>
          <Link href={SIGN_IN_PAGE} className="button primary">
            Sign in to accept
          </Link>
          {!can_sign_up && (
            <p className="muted small">If this address has no account here, ask an administrator for one.</p>
          )}
        </>
      )}
    </NarrowPage>
  );
}

function Accept({ token, invitation }: InvitationProps): ReactNode {
  const submission = useMutation({
    async mutationFn() {
      const { id, name } = await changeWorkspace(api.acceptInvitation({ body: { token } }));
      navigate(pageIn(id), { replace: true });
      toast(`You have joined “${name}”.`);
    },
  });
  if (invitation.workspace_name === null) {
    return (
      <Link href="/app/links" className="button primary">
        Go to your links
      </Link>
    );
  }
  return (
    <Form submission={submission} onSubmit={() => submission.mutate()}>
      <FormError />
      <Submit>Accept invitation</Submit>
    </Form>
  );
}

function WrongAddress({ email }: { email: string }): ReactNode {
  return (
    <>
      <Notice tone="warning">
        You are signed in as {email}, and this invitation is for another address. Sign out to use it, or ask
        for one to yours.
      </Notice>
      <ActionButton look="primary" action={() => signOut(() => leaveAccount(THIS_PAGE))}>
        Sign out and go on
      </ActionButton>
    </>
  );
}
