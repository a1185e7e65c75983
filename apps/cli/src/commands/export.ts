import type { Command } from 'commander';
import { workspaceOption } from './workspace-option';

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .description('print your links at SHORTHOP_URL as CSV, with SHORTHOP_API_KEY')
    .addOption(workspaceOption())
    .option('-o, --output <file>', 'write to this file, and only once the export is whole')
    .action(async (options: { output?: string; workspace?: string }) => {
      const { exportLinks } = await import('../client/export');
      await exportLinks(options);
    });
}
