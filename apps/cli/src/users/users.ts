import {
  accountPasswordSchema,
  emailSchema,
  nameSchema,
  Problem,
  type AccountCaller,
} from '@shorthop/contracts';
import { createAccounts, type Account, type Accounts } from '@shorthop/gateway';
import { hashPassword, OperatorError, UnavailableError } from '@shorthop/platform';
import type { z } from 'zod';
import { readSettings } from '../settings/settings';
import { openAllStorage } from '../storage';
import { readPassword } from './read-password';

type Standing = Partial<Pick<AccountCaller, 'plan' | 'role'>>;
export type AddUserFlags = Standing & { firstname?: string; lastname?: string };
export type SetUserFlags = Standing & { password?: true };

function checked(what: string, schema: z.ZodType<string>, value: string): string {
  const { data, error } = schema.safeParse(value);
  if (error) throw new OperatorError(`${what} ${String(error.issues[0]?.message)}`);
  return data;
}

async function readNewPassword(): Promise<string> {
  return checked('The password on standard input', accountPasswordSchema, await readPassword());
}

async function withAccounts(work: (accounts: Accounts) => Promise<Account>): Promise<string> {
  const storage = await openAllStorage(readSettings(process.env));
  try {
    const { email, id, plan, role } = await work(createAccounts(storage.gateway.accounts, Date.now));
    return `${email} (id ${id}, plan ${plan}, role ${role})`;
  } catch (error) {
    const isTaken = error instanceof Problem && error.code === 'email_taken';
    if (isTaken)
      throw new OperatorError('This email has an account already. Change it with "shorthop users set".');
    throw error instanceof UnavailableError ? new OperatorError(error.message) : error;
  } finally {
    await storage.close();
  }
}

export async function addUser(
  address: string,
  { firstname, lastname, ...standing }: AddUserFlags,
): Promise<string> {
  const account = {
    ...standing,
    // The operator vouches for the address.
    emailVerified: true,
    email: checked(`"${address}"`, emailSchema, address),
    firstname: firstname === undefined ? '' : checked('--firstname', nameSchema, firstname),
    lastname: lastname === undefined ? '' : checked('--lastname', nameSchema, lastname),
    password: await readNewPassword(),
  };
  return `Added ${await withAccounts((accounts) => accounts.create(account))}`;
}

export async function setUser(address: string, { plan, role, password }: SetUserFlags): Promise<string> {
  const email = checked(`"${address}"`, emailSchema, address);
  if (!plan && !role && !password)
    throw new OperatorError('Say what to change: --plan, --role or --password.');
  const passwordHash = password && (await hashPassword(await readNewPassword()));
  const changed = await withAccounts(async (accounts) => {
    const account = await accounts.findByEmail(email);
    if (!account) throw new OperatorError(`${email} has no account. Make one with "shorthop users add".`);
    return accounts.change(account.id, () => ({ plan, role, passwordHash }));
  });
  return `Changed ${changed}`;
}
