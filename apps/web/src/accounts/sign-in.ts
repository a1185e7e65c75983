import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { useState } from 'react';
import { isProblem } from '../api/api-error';
import { api } from '../api/client';
import { queryClient, SESSION_KEY } from '../api/query-client';
import { readSession } from '../api/session';
import type { FormValues } from '../ui/form';

/** Follows a call that sets the session cookie. */
async function adoptSession(): Promise<void> {
  const session = await readSession();
  if (!session.user) {
    throw new Error(
      `The sign-in worked, but this browser holds no session. Open Shorthop at ${session.instance.public_url} and allow its cookie.`,
    );
  }
  queryClient.setQueryData([SESSION_KEY], session);
}

export async function signIn(email = '', password = ''): Promise<void> {
  await api.signIn({ body: { email, password } });
  await adoptSession();
}

export function sendPassword({ email = '', password = '', totp }: FormValues): Promise<unknown> {
  return api.signIn({ body: { email, password, totp } });
}

interface SignInForm {
  submission: UseMutationResult<void, Error, FormValues>;
  /** The account has a second factor, so the form must show a `CodeField` and be sent again. */
  needsCode: boolean;
}

export function useSignIn(
  send: (values: FormValues) => Promise<unknown>,
  onSignedIn?: () => void,
): SignInForm {
  const [needsCode, setNeedsCode] = useState(false);
  const submission = useMutation({
    async mutationFn(values: FormValues) {
      try {
        await send(values);
      } catch (error) {
        if (!isProblem(error, 'totp_required') || values.totp !== undefined) throw error;
        setNeedsCode(true);
        return;
      }
      await adoptSession();
      onSignedIn?.();
    },
  });
  return { submission, needsCode };
}
