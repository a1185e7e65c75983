import type { Command } from 'commander';

export function addBackupCommand(program: Command): void {
  program
    .command('backup')
    .description('add a backup to a folder or bucket, while the server runs or not')
    .argument('<dest>', 'a folder, or s3://bucket/prefix')
    .option('--incremental', 'only what changed since the last backup there')
    .action(async (dest: string, { incremental = false }: { incremental?: boolean }) => {
      const { runBackup } = await import('../backup/run');
      await runBackup(dest, incremental);
    });
}
