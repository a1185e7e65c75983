import { planSchema, roleSchema } from '@shorthop/contracts';
import { Option, type Command } from 'commander';
import type { AddUserFlags, SetUserFlags } from '../users/users';

export function addUsersCommand(program: Command): void {
  const users = program.command('users').description('manage accounts, whether or not the server runs');
  const onAccount = (name: string): Command =>
    users
      .command(name)
      .argument('<email>')
      .addOption(new Option('--plan <plan>').choices(planSchema.options))
      .addOption(new Option('--role <role>').choices(roleSchema.options));

  users
    .command('list')
    .description('print every account, in order of email')
    .action(async () => {
      const { listUsers } = await import('../users/users');
      await listUsers();
    });

  users
    .command('sign-in-link')
    .description('print a link that signs in to an account once, without a password or a provider')
    .argument('<email>')
    .action(async (email: string) => {
      const { issueSignInLink } = await import('../users/users');
      console.log(await issueSignInLink(email));
    });

  onAccount('add')
    .description('make an account, with the password on standard input unless passwords are off')
    .option('--firstname <name>')
    .option('--lastname <name>')
    .action(async (email: string, flags: AddUserFlags) => {
      const { addUser } = await import('../users/users');
      console.log(await addUser(email, flags));
    });

  onAccount('set')
    .description('change an account')
    .option('--password', 'read a new password from standard input, ending every session')
    .option('--confirm-email', 'vouch that the address is theirs')
    .option('--reset-totp', 'turn its second factor off')
    .option('--reset-identity', 'forget its single sign-on identity, so that another can join it')
    .option('--deactivate', 'end its sign-ins and API keys, and leave its links working')
    .addOption(new Option('--activate', 'let it sign in again').conflicts('deactivate'))
    .action(async (email: string, flags: SetUserFlags) => {
      const { setUser } = await import('../users/users');
      console.log(await setUser(email, flags));
    });
}
