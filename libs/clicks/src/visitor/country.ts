import { createRequire } from 'node:module';
import { isIP } from 'node:net';
import { messageOf, OperatorError } from '@shorthop/platform';
import ipaddr from 'ipaddr.js';
import { open, type CountryResponse, type Reader } from 'maxmind';

const BUNDLED_DATABASE = '@ip-location-db/geo-whois-asn-country-mmdb/geo-whois-asn-country.mmdb';
const BLOCK_BITS = 16;
const MAPPED_PREFIX = /^::ffff:/i;

/** The ISO code of an address's country, or the empty string. */
export type CountryFinder = (address: string) => string;

/** The bundled database has `country_code`; MaxMind's and DB-IP's have `country.iso_code`. */
type CountryRecord = CountryResponse & { country_code?: string };

async function openReader(file: string): Promise<Reader<CountryRecord>> {
  try {
    return await open<CountryRecord>(file);
  } catch (error) {
    throw new OperatorError(
      `Cannot read ${file} as an mmdb country database (${messageOf(error)}). Check SHORTHOP_GEOIP_DB.`,
    );
  }
}

/** A dual-stack socket writes every IPv4 address the dotted way, so that one is spared the parser. */
function unmapped(address: string): string {
  if (!MAPPED_PREFIX.test(address)) return address;
  if (address.includes('.')) return address.replace(MAPPED_PREFIX, '');
  return ipaddr.isValid(address) ? ipaddr.process(address).toString() : '';
}

/** The first two octets as one number. */
function blockOf(ipv4: string): number {
  return parseInt(ipv4, 10) * 256 + parseInt(ipv4.slice(ipv4.indexOf('.') + 1), 10);
}

export async function openCountryFinder(file?: string): Promise<CountryFinder> {
  const reader = await openReader(file ?? createRequire(import.meta.url).resolve(BUNDLED_DATABASE));
  // Most IPv4 addresses lie in a block of a /16 or more, and the walk down the tree is the costly part.
  const byBlock = new Array<string | undefined>(2 ** BLOCK_BITS).fill(undefined);

  return (address) => {
    const plain = unmapped(address);
    const version = isIP(plain);
    if (version === 0 || version > reader.metadata.ipVersion) return '';
    const block = version === 4 ? blockOf(plain) : null;
    const known = block === null ? undefined : byBlock[block];
    if (known !== undefined) return known;

    const [record, prefixLength] = reader.getWithPrefixLength(plain);
    const country = record?.country_code ?? record?.country?.iso_code ?? '';
    if (block !== null && prefixLength <= BLOCK_BITS) byBlock[block] = country;
    return country;
  };
}
