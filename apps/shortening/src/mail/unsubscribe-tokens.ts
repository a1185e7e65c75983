import { API_PREFIX, fieldProblem, operations } from '@shorthop/contracts';
import { hashToken } from '@shorthop/platform';
import { createSigner } from '../safety/signer';

/** Stands for an address in stores and tokens. It does not depend on the secret, so it outlasts a change of it. */
export function recipientKeyOf(email: string): string {
  return hashToken(`reminders ${email.toLowerCase()}`);
}

/** A token never expires, since people unsubscribe from old mail, and it can do nothing else. */
export interface UnsubscribeTokens {
  urlsFor(recipient: string): { page: string; oneClick: string };
  /** Throws a problem for a token that we did not make. */
  recipientOf(token: string): string;
}

export function createUnsubscribeTokens(secret: string, publicUrl: string): UnsubscribeTokens {
  const signer = createSigner(secret, 'unsubscribe');
  return {
    urlsFor: (recipient) => ({
      page: `${publicUrl}/app/unsubscribe#token=${signer.seal(recipient)}`,
      oneClick: `${publicUrl}${API_PREFIX}${operations.unsubscribeInOneClick.path}?token=${signer.seal(recipient)}`,
    }),
    recipientOf(token) {
      const recipient = signer.open(token);
      if (recipient !== null) return recipient;
      throw fieldProblem(
        'invalid_request',
        'token',
        'is not from a reminder; open the whole link in the latest one',
      );
    },
  };
}
