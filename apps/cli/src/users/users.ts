import { pipeline } from 'node:stream/promises';
import {
  accountPasswordSchema,
  emailSchema,
  nameSchema,
  Problem,
  type AccountCaller,
} from '@shorthop/contracts';
import {
  administer,
  createAccounts,
  createSignInLinks,
  SIGN_IN_LINK_MINUTES,
  type Account,
  type Accounts,
  type GatewayStores,
} from '@shorthop/gateway';
import { hashPassword, OperatorError, UnavailableError } from '@shorthop/platform';
import type { z } from 'zod';
import { planPolicy } from '../settings/gateway';
import { readSettings, type Settings } from '../settings/settings';
import { openAllStorage } from '../storage';
import { readPassword } from './read-password';
import { userTable } from './user-table';

type PlanAndRole = Partial<Pick<AccountCaller, 'plan' | 'role'>>;
export type AddUserFlags = PlanAndRole & { firstname?: string; lastname?: string };
export type SetUserFlags = PlanAndRole &
  Partial<
    Record<'password' | 'confirmEmail' | 'resetTotp' | 'resetIdentity' | 'activate' | 'deactivate', true>
  >;

function checked(what: string, schema: z.ZodType<string>, value: string): string {
  const { data, error } = schema.safeParse(value);
  if (error) throw new OperatorError(`${what} ${String(error.issues[0]?.message)}`);
  return data;
}

async function readNewPassword(): Promise<string> {
  return checked('The password on standard input', accountPasswordSchema, await readPassword());
}

interface Context {
  accounts: Accounts;
  stores: GatewayStores;
  settings: Settings;
}

async function withAccounts<Result>(work: (context: Context) => Promise<Result>): Promise<Result> {
  const settings = readSettings(process.env);
  const storage = await openAllStorage(settings);
  try {
    const accounts = createAccounts(storage.gateway.accounts, Date.now, planPolicy(settings));
    return await work({ accounts, stores: storage.gateway, settings });
  } catch (error) {
    const isTaken = error instanceof Problem && error.code === 'email_taken';
    if (isTaken)
      throw new OperatorError('This email has an account already. Change it with "shorthop users set".');
    throw error instanceof UnavailableError || error instanceof Problem
      ? new OperatorError(error.message)
      : error;
  } finally {
    await storage.close();
  }
}

async function existing(accounts: Accounts, email: string): Promise<Account> {
  const account = await accounts.findByEmail(email);
  if (!account) throw new OperatorError(`${email} has no account. Make one with "shorthop users add".`);
  return account;
}

function summaryOf({ email, id, plan, role }: Account, settings: Settings): string {
  return `${email} (id ${id}, ${planPolicy(settings).hasPlans ? `plan ${plan}, ` : ''}role ${role})`;
}

export async function addUser(
  address: string,
  { firstname, lastname, ...planAndRole }: AddUserFlags,
): Promise<string> {
  const account = {
    ...planAndRole,
    // The operator vouches for the address.
    emailVerified: true,
    email: checked(`"${address}"`, emailSchema, address),
    firstname: firstname === undefined ? '' : checked('--firstname', nameSchema, firstname),
    lastname: lastname === undefined ? '' : checked('--lastname', nameSchema, lastname),
    password: readSettings(process.env).PASSWORD_SIGN_IN === 'on' ? await readNewPassword() : null,
  };
  return withAccounts(
    async ({ accounts, settings }) => `Added ${summaryOf(await accounts.create(account), settings)}`,
  );
}

export async function setUser(address: string, flags: SetUserFlags): Promise<string> {
  const email = checked(`"${address}"`, emailSchema, address);
  if (Object.keys(flags).length === 0)
    throw new OperatorError(
      'Say what to change: --plan, --role, --password, or another option that --help lists.',
    );
  const change = {
    plan: flags.plan,
    role: flags.role,
    passwordHash: flags.password && (await hashPassword(await readNewPassword())),
    emailVerified: flags.confirmEmail,
    ...(flags.resetTotp && { totp: null, pendingTotpSecret: null }),
    ...(flags.resetIdentity && { identity: null }),
  };
  const active = flags.deactivate ? false : flags.activate;
  return withAccounts(async ({ accounts, stores: { apiKeys }, settings }) => {
    const changed = await administer({ accounts, apiKeys }, await existing(accounts, email), change, active);
    return `Changed ${summaryOf(changed, settings)}`;
  });
}

export async function issueSignInLink(address: string): Promise<string> {
  const email = checked(`"${address}"`, emailSchema, address);
  return withAccounts(async ({ accounts, stores, settings }) => {
    const links = createSignInLinks(stores.mailedTokens, accounts, Date.now);
    const link = await links.issue(await existing(accounts, email), settings.publicUrl);
    console.error(`This link signs in as ${email}. It works once, for ${SIGN_IN_LINK_MINUTES} minutes.`);
    return link;
  });
}

/** Prints page by page, since an instance may have more accounts than fit in memory. */
export function listUsers(): Promise<void> {
  return withAccounts(async ({ accounts, settings }) => {
    const { hasPlans } = planPolicy(settings);
    await pipeline(userTable(accounts, hasPlans), process.stdout, { end: false }).catch((error: unknown) => {
      // A reader such as `head` has seen enough.
      if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
    });
  });
}
