import type { Command } from 'commander';
import { parseRoles, ROLES } from '../serve/roles';
import { sendWarningsToLog } from '../serve/warnings';

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('run Shorthop')
    .option('--role <roles>', `in a cluster, only these of ${ROLES.join(',')}`)
    .action(async ({ role }: { role?: string }) => {
      sendWarningsToLog();
      const { serve } = await import('../serve/serve');
      await serve(role === undefined ? [...ROLES] : parseRoles(role));
    });
}
