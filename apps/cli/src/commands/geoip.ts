import type { Command } from 'commander';

export function addGeoipCommand(program: Command): void {
  program
    .command('geoip')
    .description('manage the country database')
    .command('update')
    .description("download DB-IP's current country database; a running server picks it up")
    .action(async () => {
      const { updateCountryDatabase } = await import('../geoip/update');
      console.log(await updateCountryDatabase());
    });
}
