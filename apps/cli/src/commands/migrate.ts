import type { Command } from 'commander';

export function addMigrateCommand(program: Command): void {
  program
    .command('migrate')
    .description('prepare or upgrade a cluster: collections, indexes, shard keys and topic; safe to repeat')
    .action(async () => {
      const settings = (await import('../settings/settings')).readSettings(process.env);
      if (settings.isCluster) await (await import('../serve/cluster-migration')).migrateCluster(settings);
      else console.log('Nothing to do: without a cluster, "shorthop serve" upgrades its own files.');
    });
}
