import type { Command } from 'commander';

export function addRestoreCommand(program: Command): void {
  program
    .command('restore')
    .description('fill empty stores from the newest backup')
    .argument('<source>', 'a folder, or s3://bucket/prefix')
    .option('--backup <name>', 'an earlier backup there, by the name of its folder')
    .action(async (source: string, { backup }: { backup?: string }) => {
      const { runRestore } = await import('../backup/run');
      await runRestore(source, backup);
    });
}
