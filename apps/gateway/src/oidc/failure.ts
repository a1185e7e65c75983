import type { SingleSignOnError } from '@shorthop/contracts';

/** Ends a single sign-on. The browser learns only `reason`; the message is for the operator's log. */
export class SignOnFailure extends Error {
  override readonly name = 'SignOnFailure';

  constructor(
    readonly reason: SingleSignOnError,
    message: string = reason,
  ) {
    super(message);
  }
}
