import { InvalidArgumentError, type Command } from 'commander';
import type { ShortenOptions } from '../client/shorten';
import { workspaceOption } from './workspace-option';

function parseSeconds(text: string): number {
  if (!/^\d{1,12}$/.test(text)) throw new InvalidArgumentError('Give a whole number of seconds.');
  return Number(text);
}

export function addShortenCommand(program: Command): void {
  program
    .command('shorten')
    .description('shorten URLs at SHORTHOP_URL, and print one short URL a line')
    .argument('<urls...>')
    .addOption(workspaceOption())
    .option('--alias <alias>', 'the code that you want')
    .option('--domain <host>', 'one of the further short domains')
    .option('--title <title>', 'what to call the link in your list')
    .option('--tag <tag>', 'a tag; repeat it for more', (tag: string, tags?: string[]) => [
      ...(tags ?? []),
      tag,
    ])
    .option('--ttl <seconds>', 'how long the link lives', parseSeconds)
    .action(async (urls: string[], options: ShortenOptions) => {
      const { shortenUrls } = await import('../client/shorten');
      await shortenUrls(urls, options);
    });
}
