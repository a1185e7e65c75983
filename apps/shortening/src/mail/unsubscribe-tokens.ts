import { API_PREFIX, fieldProblem, operations } from '@shorthop/contracts';
import { hashToken } from '@shorthop/platform';
import { createSigner } from '../safety/signer';

/** Stands for an address in stores and tokens. It does not depend on the secret, so it outlasts a change of it. */
export function recipientKeyOf(email: string): string {
  return hashToken(`reminders ${email.toLowerCase()}`);
}

export type UnsubscribeTokens = ReturnType<typeof createUnsubscribeTokens>;

/** A token never expires, since people unsubscribe from old mail, and it can do nothing else. */
export function createUnsubscribeTokens(secret: string, publicUrl: string) {
  const signer = createSigner(secret, 'unsubscribe');
  return {
    urlsFor: (recipient: string): { page: string; oneClick: string } => ({
      page: `${publicUrl}/app/unsubscribe#token=${signer.sign(recipient)}`,
      oneClick: `${publicUrl}${API_PREFIX}${operations.unsubscribeInOneClick.path}?token=${signer.sign(recipient)}`,
    }),
    /** Throws a problem for a token that we did not make. */
    recipientOf(token: string): string {
      const recipient = signer.verify(token);
      if (recipient !== null) return recipient;
      throw fieldProblem(
        'invalid_request',
        'token',
        'is not from a reminder; open the whole link in the latest one',
      );
    },
  };
}
