import { Problem, type Access } from '@shorthop/contracts';
import type { Account } from '../accounts/account';
import type { Accounts } from '../accounts/accounts';
import type { Invitations } from '../workspaces/invitations';
import { SignOnFailure } from './failure';
import type { Person } from './provider';

interface IdentityParts {
  accounts: Accounts;
  invitations: Invitations;
  access: Access;
  emailDomains: string[];
}

export type Identities = ReturnType<typeof createIdentities>;

const issuerOf = (identity: string): string => identity.slice(0, identity.indexOf(' '));

function refuseUnlessJoinable(
  account: Account,
  { identity, email }: Pick<Person, 'identity' | 'email'>,
): void {
  // Anyone can sign up with an address that is not theirs, and wait for its owner to move in.
  if (!account.emailVerified || account.email !== email) throw new SignOnFailure('account_unconfirmed');
  // The provider has given the address to another person. After a change of provider, the address is all there is.
  if (account.identity && issuerOf(account.identity) === issuerOf(identity))
    throw new SignOnFailure('other_identity');
}

export function createIdentities({ accounts, invitations, access, emailDomains }: IdentityParts) {
  const isOpenToAll = access !== 'private' && emailDomains.length === 0;

  async function createFor({ identity, firstname, lastname }: Person, email: string): Promise<Account> {
    const isAdmitted = isOpenToAll || emailDomains.includes(email.slice(email.indexOf('@') + 1));
    const invitation = isAdmitted ? null : await invitations.findByAdministrator(email);
    if (!isAdmitted && !invitation) throw new SignOnFailure('not_invited');
    const account = await accounts.create({
      firstname,
      lastname,
      email,
      emailVerified: true,
      password: null,
      identity,
    });
    if (invitation) await invitations.redeem(invitation, account);
    return account;
  }

  async function findOrCreate(person: Person): Promise<Account> {
    const known = await accounts.findByIdentity(person.identity);
    if (known) return known;
    if (!person.email) throw new SignOnFailure('email_unverified');
    const sameAddress = await accounts.findByEmail(person.email);
    if (!sameAddress) return createFor(person, person.email);
    if (sameAddress.identity !== person.identity) refuseUnlessJoinable(sameAddress, person);
    return sameAddress;
  }

  return {
    /** The account that has this identity, or may join it, or was just made for it. */
    accountFor: (person: Person): Promise<Account> =>
      findOrCreate(person).catch((error: unknown) => {
        // Another tab made the account first.
        if (error instanceof Problem && error.code === 'email_taken') return findOrCreate(person);
        throw error;
      }),

    /** Call it only after the account's second factor, if it has one. */
    async join(account: Account, person: Pick<Person, 'identity' | 'email'>): Promise<void> {
      if (account.identity === person.identity) return;
      await accounts.change(account.id, (current) => {
        if (current.identity !== person.identity) refuseUnlessJoinable(current, person);
        return { identity: person.identity };
      });
    },
  };
}
