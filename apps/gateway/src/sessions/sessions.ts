import { randomUUID } from 'node:crypto';
import { Problem } from '@shorthop/contracts';
import { hashToken, type Clock } from '@shorthop/platform';
import { passwordStampOf, type Account } from '../accounts/account';
import type { Accounts } from '../accounts/accounts';
import type { SessionStore } from './session-store';
import { createSessionTokens, SESSION_LIFE_MS, type TokenKind } from './session-tokens';

interface SignedIn {
  account: Account;
  sessionId: string;
}

export interface Grant {
  account: Account;
  tokens: Record<TokenKind, string>;
}

export interface Sessions {
  start(account: Account): Promise<Grant>;
  /** Null if the token is not good, or its session has ended. */
  find(kind: TokenKind, token: string): Promise<SignedIn | null>;
  refresh(refreshToken: string): Promise<Grant>;
  /** Lets one session outlive a change of password. */
  carryOver(sessionId: string, account: Account): Promise<void>;
  end(kind: TokenKind, token: string): Promise<void>;
}

interface SessionParts {
  store: SessionStore;
  accounts: Accounts;
  secret: string;
  clock: Clock;
}

export function refuseIfSuspended({ standing }: Account): void {
  if (standing === 'suspended')
    throw new Problem('forbidden', 'This account is suspended. Contact the operator.');
}

export function createSessions({ store, accounts, secret, clock }: SessionParts): Sessions {
  const signer = createSessionTokens(secret, clock);

  function grant({ account, sessionId }: SignedIn): Grant {
    refuseIfSuspended(account);
    const sign = (kind: TokenKind): string => signer.sign(kind, { id: sessionId, accountId: account.id });
    return { account, tokens: { api: sign('api'), cookie: sign('cookie'), refresh: sign('refresh') } };
  }

  const renewalFor = ({ tokens }: Grant): { refreshHash: string; expiresAt: number } => ({
    refreshHash: hashToken(tokens.refresh),
    expiresAt: clock() + SESSION_LIFE_MS,
  });

  async function find(kind: TokenKind, token: string): Promise<SignedIn | null> {
    const sessionId = signer.sessionIdIn(kind, token);
    const session = sessionId && (await store.find(sessionId));
    if (!session || session.expiresAt <= clock()) return null;
    const account = await accounts.findById(session.accountId);
    return account && passwordStampOf(account) === session.passwordStamp ? { account, sessionId } : null;
  }

  return {
    find,
    async start(account) {
      const sessionId = randomUUID();
      const granted = grant({ account, sessionId });
      await store.add({
        id: sessionId,
        accountId: account.id,
        passwordStamp: passwordStampOf(account),
        ...renewalFor(granted),
      });
      return granted;
    },
    async refresh(refreshToken) {
      const signedIn = await find('refresh', refreshToken);
      if (!signedIn)
        throw new Problem(
          'unauthorized',
          'This refresh token is wrong, or its session has ended. Sign in again.',
        );
      const granted = grant(signedIn);
      if (await store.rotate(signedIn.sessionId, hashToken(refreshToken), renewalFor(granted)))
        return granted;
      // Two parties hold this session's tokens, and nothing says which of them is the thief.
      await store.remove(signedIn.sessionId);
      throw new Problem(
        'unauthorized',
        'This refresh token was used before, so its session has ended. Sign in again.',
      );
    },
    carryOver: (sessionId, account) => store.restamp(sessionId, passwordStampOf(account)),
    async end(kind, token) {
      const sessionId = signer.sessionIdIn(kind, token);
      if (sessionId) await store.remove(sessionId);
    },
  };
}
