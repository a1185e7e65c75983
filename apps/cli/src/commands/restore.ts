import type { Command } from 'commander';

export function addRestoreCommand(program: Command): void {
  program.command('restore');
}
