import { accessSync, constants, statSync } from 'node:fs';
import { messageOf } from '@shorthop/platform';
import type { SafetyOptions } from '@shorthop/shortening';
import * as z from 'zod';
import type { Settings } from './settings';
import { listOf, origin, settingError } from './values';

export const safetySettings = {
  BLOCKLIST: listOf(z.string())
    .prefault('')
    .describe(
      'Paths of plain, hosts, adblock or dnsmasq lists, comma-separated. Changes block existing links too.',
    ),
  WEB_RISK_KEY: z
    .string()
    .optional()
    .describe('An API key; with it, Google Web Risk is asked about each destination.'),
  WEB_RISK_URL: origin
    .prefault('https://webrisk.googleapis.com')
    .describe('Where Web Risk, or a proxy for it, is.'),
};

function checkReadable(file: string): void {
  try {
    accessSync(file, constants.R_OK);
  } catch (error) {
    throw settingError('BLOCKLIST', `must name files that can be read (${messageOf(error)})`);
  }
  if (!statSync(file).isFile()) throw settingError('BLOCKLIST', `must name files, and ${file} is not one`);
}

/** Only a process that runs shortening needs the files. */
export async function safetyOptions({
  BLOCKLIST,
  WEB_RISK_KEY,
  WEB_RISK_URL,
}: Settings): Promise<SafetyOptions> {
  // Every command reads this file's settings, and most never load the service.
  const { checkList } = await import('@shorthop/shortening');
  for (const file of BLOCKLIST) {
    checkReadable(file);
    await checkList(file).catch((error: unknown) => {
      throw settingError('BLOCKLIST', `must name lists, and ${messageOf(error)}`);
    });
  }
  return {
    blocklistFiles: BLOCKLIST,
    webRisk: WEB_RISK_KEY === undefined ? null : { key: WEB_RISK_KEY, url: WEB_RISK_URL },
  };
}
