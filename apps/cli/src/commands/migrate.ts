import type { Command } from 'commander';

export function addMigrateCommand(program: Command): void {
  program.command('migrate');
}
