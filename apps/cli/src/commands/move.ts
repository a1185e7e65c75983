import type { Command } from 'commander';

export function addMoveCommand(program: Command): void {
  program
    .command('move')
    .description('move links at SHORTHOP_URL to another workspace, with SHORTHOP_API_KEY')
    .argument('<codes...>')
    .requiredOption('--to <name or id>', 'the workspace that gets them')
    .option('--domain <host>', 'one of the further short domains')
    .action(async (codes: string[], options: { to: string; domain?: string }) => {
      const { moveLinks } = await import('../client/workspaces');
      await moveLinks(codes, options);
    });
}
