import { createRequire } from 'node:module';
import { isIP } from 'node:net';
import { messageOf, OperatorError } from '@shorthop/platform';
import { open, type CountryResponse, type Reader } from 'maxmind';

const BUNDLED_DATABASE = '@ip-location-db/geo-whois-asn-country-mmdb/geo-whois-asn-country.mmdb';
const MAPPED_PREFIX = /^::ffff:(?=\d+\.)/i;

/** The ISO code of an address's country, or the empty string. */
export type CountryFinder = (address: string) => string;

/** The bundled database has `country_code`; MaxMind's and DB-IP's have `country.iso_code`. */
type CountryRecord = CountryResponse & { country_code?: string };

async function openReader(file: string): Promise<Reader<CountryRecord>> {
  try {
    return await open<CountryRecord>(file);
  } catch (error) {
    throw new OperatorError(`Cannot read ${file} as an mmdb country database: ${messageOf(error)}`);
  }
}

export async function openCountryFinder(file?: string): Promise<CountryFinder> {
  const reader = await openReader(file ?? createRequire(import.meta.url).resolve(BUNDLED_DATABASE));
  return (address) => {
    const plain = address.replace(MAPPED_PREFIX, '');
    const version = isIP(plain);
    if (version === 0 || version > reader.metadata.ipVersion) return '';
    const record = reader.get(plain);
    return record?.country_code ?? record?.country?.iso_code ?? '';
  };
}
