import { stat } from 'node:fs/promises';
import { createInterface } from 'node:readline/promises';
import { ApiError, type Client, type ImportResult } from '@shorthop/client';
import { OperatorError } from '@shorthop/platform';
import { withApi } from './api';
import { uploadFile, type ImportOptions } from './import-upload';
import { chosenWorkspaceId } from './workspace-id';

const counted = (count: number): string => count.toLocaleString('en');

async function askDateOrder(doubt: string): Promise<'dmy' | 'mdy'> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr, prompt: 'dmy or mdy? ' });
  console.error(doubt);
  terminal.prompt();
  try {
    for await (const line of terminal) {
      const order = line.trim().toLowerCase();
      if (order === 'dmy' || order === 'mdy') return order;
      terminal.prompt();
    }
  } finally {
    terminal.close();
  }
  throw new OperatorError('nothing was imported');
}

async function uploadAsking(api: Client, path: string, options: ImportOptions): Promise<ImportResult> {
  try {
    return await uploadFile(api, path, options);
  } catch (error) {
    if (!(error instanceof ApiError) || error.field !== 'date_order') throw error;
    const doubt = error.message.replace(/^date_order: /, '');
    const canAsk = process.stdin.isTTY && process.stderr.isTTY && path !== '-' && (await stat(path)).isFile();
    if (!canAsk) throw new OperatorError(`${doubt} Give it as --date-order. Nothing was imported.`);
    return uploadFile(api, path, { ...options, dateOrder: await askDateOrder(doubt) });
  }
}

function describe(result: ImportResult, isDryRun: boolean): string[] {
  const { imported, unchanged, rejected, rejected_count, sample, web_risk_calls } = result;
  const andMore = (count: number, what: string): string[] =>
    count > 0 ? [`… and ${counted(count)} more ${what}`] : [];
  const totals = `${counted(unchanged)} unchanged, ${counted(rejected_count)} rejected`;
  return [
    ...sample.map(({ short_url, long_url }) => `${short_url ?? '(a new code)'} -> ${long_url}`),
    ...andMore(imported - sample.length, 'links'),
    ...rejected.map(({ line, reason }) => `line ${line}: ${reason}`),
    ...andMore(rejected_count - rejected.length, 'rejections'),
    ...(web_risk_calls
      ? [`Checking these links takes up to ${counted(web_risk_calls)} billable calls to Google Web Risk.`]
      : []),
    isDryRun
      ? `Dry run, so nothing was written: ${counted(imported)} to import, ${totals}.`
      : `${counted(imported)} imported, ${totals}.`,
  ];
}

export async function importFile(path: string, options: ImportOptions & { json?: boolean }): Promise<void> {
  const result = await withApi(async (api) =>
    uploadAsking(api, path, { ...options, workspace: await chosenWorkspaceId(api, options.workspace) }),
  );
  console.log(options.json ? JSON.stringify(result) : describe(result, options.dryRun ?? false).join('\n'));
  if (result.rejected_count > 0 && result.imported + result.unchanged === 0) process.exitCode = 1;
}
