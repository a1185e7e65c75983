import type { Command } from 'commander';

export function addRestoreCommands(program: Command): void {
  program
    .command('restore')
    .description('fill empty stores from the newest backup')
    .argument('<source>', 'a folder, or s3://bucket/prefix')
    .option('--backup <name>', 'an earlier backup there, by the name of its folder')
    .action(async (source: string, { backup }: { backup?: string }) => {
      const { runRestore } = await import('../backup/run');
      await runRestore(source, backup);
    });
  program
    .command('resume-webhooks')
    .description('resume the webhooks that a restore paused, and send the events that they kept')
    .action(async () => (await import('../backup/run')).runResumeWebhooks());
}
