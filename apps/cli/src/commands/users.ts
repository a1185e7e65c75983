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

  onAccount('add')
    .description('make an account, with the password on standard input')
    .option('--firstname <name>')
    .option('--lastname <name>')
    .action(async (email: string, flags: AddUserFlags) => {
      const { addUser } = await import('../users/users');
      console.log(await addUser(email, flags));
    });

  onAccount('set')
    .description("change an account's plan, role or password")
    .option('--password', 'read a new password from standard input, ending every session')
    .action(async (email: string, flags: SetUserFlags) => {
      const { setUser } = await import('../users/users');
      console.log(await setUser(email, flags));
    });
}
