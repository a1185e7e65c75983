import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { openCountryDatabase } from '@shorthop/clicks';
import { messageOf, MINUTE_MS, OperatorError } from '@shorthop/platform';
import { DateTime } from 'luxon';
import { Agent, request } from 'undici';
import { readSettings } from '../settings/settings';
import { countrySource } from '../settings/visits';

const DOWNLOAD_DEADLINE_MS = 5 * MINUTE_MS;
/** Packed or unpacked. The database is about 8 MB. */
const MAX_BYTES = 64 * 2 ** 20;
/** The `database_type` in the file's metadata. */
const DATABASE_TYPE = /^DBIP-Country-Lite/i;

/** Null if DB-IP has no file for the month. */
async function download(url: string): Promise<Buffer | null> {
  const dispatcher = new Agent({ maxResponseSize: MAX_BYTES });
  try {
    const { statusCode, body } = await request(url, {
      dispatcher,
      headers: { 'user-agent': 'shorthop' },
      signal: AbortSignal.timeout(DOWNLOAD_DEADLINE_MS),
    });
    const packed = await body.arrayBuffer();
    if (statusCode === 404) return null;
    if (statusCode !== 200) throw new Error(`it answered ${statusCode}`);
    return gunzipSync(packed, { maxOutputLength: MAX_BYTES });
  } catch (error) {
    throw new OperatorError(`Cannot download ${url} (${messageOf(error)}). Nothing was changed.`);
  } finally {
    await dispatcher.destroy();
  }
}

/** Early in a month, its file may not be out yet. */
async function downloadNewest(origin: string): Promise<{ month: string; bytes: Buffer }> {
  const months = [0, 1].map((ago) => DateTime.utc().minus({ months: ago }).toISODate().slice(0, 7));
  for (const month of months) {
    const bytes = await download(`${origin}/free/dbip-country-lite-${month}.mmdb.gz`);
    if (bytes) return { month, bytes };
  }
  throw new OperatorError(
    `${origin} has no country database for ${months.join(' or ')}. Nothing was changed.`,
  );
}

/** Null for a file that is no database. */
async function typeOf(file: string): Promise<string | null> {
  const database = await openCountryDatabase(file).catch(() => null);
  return database?.metadata.databaseType ?? null;
}

/** By a rename, so that a server never reads half a file. */
async function replaceFile(file: string, bytes: Buffer): Promise<void> {
  const partFile = `${file}.${randomUUID()}.part`;
  try {
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await writeFile(partFile, bytes, { flush: true });
    if (!DATABASE_TYPE.test((await typeOf(partFile)) ?? '')) {
      throw new Error("the download is not DB-IP's country database");
    }
    await rename(partFile, file);
  } catch (error) {
    await rm(partFile, { force: true }).catch(() => undefined);
    throw new OperatorError(`Cannot update ${file} (${messageOf(error)}). Nothing was changed.`);
  }
}

export async function updateCountryDatabase(): Promise<string> {
  const settings = readSettings(process.env);
  const { file, isOptional } = countrySource(settings);
  if (!isOptional && existsSync(file) && !DATABASE_TYPE.test((await typeOf(file)) ?? '')) {
    throw new OperatorError(
      `SHORTHOP_GEOIP_DB names ${file}, which is not DB-IP's country database and is left as it is. ` +
        'To use DB-IP, remove that file or the setting.',
    );
  }
  const { month, bytes } = await downloadNewest(settings.GEOIP_URL);
  await replaceFile(file, bytes);
  return `Saved DB-IP's country database of ${month} as ${file}.\nIP Geolocation by DB-IP, https://db-ip.com, under CC BY 4.0.`;
}
