import type { SingleSignOnError } from '@shorthop/contracts';

const MESSAGES: Record<SingleSignOnError, string> = {
  provider_unavailable: 'The sign-in provider is not answering. Try again shortly.',
  provider_refused: 'The sign-in was cancelled, or the provider refused it.',
  invalid_answer: "The provider's answer could not be verified. Tell the operator, whose log has the cause.",
  expired: 'That sign-in has expired, or was started in another browser. Start it again.',
  email_unverified: 'The provider has not verified your email address. Verify it there, then try again.',
  account_unconfirmed:
    'An account here has your address, but has not confirmed it. If it is yours, confirm the address in its Settings. ' +
    'Otherwise reset its password, or ask the operator.',
  other_identity: 'The account with your address belongs to another user of the provider. Ask the operator.',
  not_invited: 'You have no account here. Ask an administrator to invite you.',
  account_disabled: 'This account is deactivated or suspended. Contact the operator.',
  try_later: 'Shorthop cannot sign you in just now. Try again in a minute.',
};

/** Only our own words are shown, whatever the address holds. */
export function signOnErrorText(reason: string | null): string | undefined {
  return Object.entries(MESSAGES).find(([known]) => known === reason)?.[1];
}
