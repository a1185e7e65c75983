import { letOthersRun } from '@shorthop/platform';
import type { Account } from '../accounts/account';
import type { Accounts } from '../accounts/accounts';

const READ_SIZE = 500;
const MAX_READS = 10;

interface Search {
  q?: string;
  /** The email after which the page starts. */
  cursor?: string;
  limit: number;
}

/** Without case or accents, so that "zoe" finds "Zoë". */
const folded = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** Filters here and not in the stores, whose ideas of letter case differ, and which could use no index for it. */
export async function searchAccounts(
  accounts: Accounts,
  { q = '', cursor = '', limit }: Search,
): Promise<{ found: Account[]; next: string | null }> {
  const whole = q.trim().toLowerCase();
  const exact = whole && ((await accounts.findByEmail(whole)) ?? (await accounts.findById(whole)));
  if (exact) return { found: [exact], next: null };

  const words = folded(q).split(/\s+/);
  const found: Account[] = [];
  let next: string | null = cursor;
  for (let reads = 0; reads < MAX_READS && next !== null; reads++) {
    const page = await accounts.list(next, READ_SIZE);
    for (const account of page.accounts) {
      const text = folded(`${account.firstname} ${account.lastname} ${account.email}`);
      if (!words.every((word) => text.includes(word))) continue;
      if (found.length === limit) return { found, next: found.at(-1)?.email ?? null };
      found.push(account);
    }
    next = page.next;
    await letOthersRun();
  }
  return { found, next };
}
