import { Option, type Command } from 'commander';
import type { ImportOptions } from '../client/import-upload';
import { workspaceOption } from './workspace-option';

export function addImportCommand(program: Command): void {
  program
    .command('import')
    .description('import links from a CSV file into SHORTHOP_URL, with SHORTHOP_API_KEY')
    .argument('<file>', "another shortener's export, Shorthop's own, or a list of URLs; - for standard input")
    .addOption(workspaceOption())
    .option('--dry-run', 'report what would happen, and write nothing')
    .option('--tz <zone>', 'the IANA time zone of dates that name none (default: UTC)')
    .addOption(
      new Option('--date-order <order>', 'how to read dates such as 01/02/2024').choices(['dmy', 'mdy']),
    )
    .option('--json', 'print the result as the API gives it')
    .action(async (file: string, options: ImportOptions) => {
      const { importFile } = await import('../client/import');
      await importFile(file, options);
    });
}
