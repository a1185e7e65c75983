import type { Command } from 'commander';

export function addShortenCommand(program: Command): void {
  program.command('shorten');
}
