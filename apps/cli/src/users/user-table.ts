import type { Account, Accounts } from '@shorthop/gateway';

const PAGE_SIZE = 1000;

function statusOf({ standing, isDeactivated }: Account): string {
  return standing === 'active' && isDeactivated ? 'deactivated' : standing;
}

function waysToSignIn({ passwordHash, identity, totp }: Account): string {
  return [passwordHash && 'password', identity && 'oidc', totp && 'totp'].filter(Boolean).join(',') || '-';
}

/** The email comes last, so that every other column has a known width. No cell holds a space, which suits `awk`. */
const COLUMNS: { title: string; width: number; of: (account: Account) => string }[] = [
  { title: 'ID', width: 36, of: ({ id }) => id },
  { title: 'ROLE', width: 5, of: ({ role }) => role },
  { title: 'PLAN', width: 7, of: ({ plan }) => plan },
  { title: 'STATUS', width: 11, of: statusOf },
  { title: 'SIGN-IN', width: 18, of: waysToSignIn },
  { title: 'EMAIL', width: 0, of: ({ email }) => email },
];

export async function* userTable(accounts: Accounts, hasPlans: boolean): AsyncIterable<string> {
  const columns = COLUMNS.filter(({ title }) => hasPlans || title !== 'PLAN');
  const lineOf = (account?: Account): string =>
    `${columns.map(({ title, width, of }) => (account ? of(account) : title).padEnd(width)).join('  ')}\n`;

  yield lineOf();
  for (let next: string | null = ''; next !== null;) {
    const page = await accounts.list(next, PAGE_SIZE);
    yield page.accounts.map(lineOf).join('');
    next = page.next;
  }
}
