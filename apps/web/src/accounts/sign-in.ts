import { api } from '../api/client';
import { queryClient, SESSION_KEY } from '../api/query-client';
import { readSession } from '../api/session';

export async function signIn(email = '', password = ''): Promise<void> {
  await api.signIn({ body: { email, password } });
  const session = await readSession();
  if (!session.user) {
    throw new Error(
      `The password is right, but this browser holds no session. Open Shorthop at ${session.instance.public_url} and allow its cookie.`,
    );
  }
  queryClient.setQueryData([SESSION_KEY], session);
}
