import type { Command } from 'commander';

async function recreateLostFiles(dataDir: string): Promise<void> {
  const lock = (await import('../data-dir/lock')).lockDataDir(dataDir);
  (await import('../data-dir/store-list')).createStores(dataDir);
  lock.release();
  console.log(`${dataDir} has all its stores.`);
}

export function addMigrateCommand(program: Command): void {
  program
    .command('migrate')
    .description('prepare or upgrade a cluster: collections, indexes, shard keys and topic; safe to repeat')
    .option('--recreate', 'make a lost database file or dropped collection again, empty')
    .action(async ({ recreate = false }: { recreate?: boolean }) => {
      const settings = (await import('../settings/settings')).readSettings(process.env);
      if (settings.isCluster)
        await (await import('../serve/cluster-migration')).migrateCluster(settings, recreate);
      else if (recreate) await recreateLostFiles(settings.DATA_DIR);
      else console.log('Nothing to do: without a cluster, "shorthop serve" upgrades its own files.');
    });
}
