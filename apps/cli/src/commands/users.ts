import type { Command } from 'commander';

export function addUsersCommand(program: Command): void {
  program.command('users');
}
