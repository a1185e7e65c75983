import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { followCountryDatabase, type CountryDatabase, type CountrySource } from './country-database';

const BLOCK_BITS = 16;
const MAPPED_PREFIX = /^::ffff:/i;

/** The ISO code of an address's country, or the empty string. */
export type CountryFinder = (address: string) => string;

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

function createCountryFinder(reader: CountryDatabase): CountryFinder {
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
    const code = record?.country_code ?? record?.country?.iso_code ?? '';
    // DB-IP gives ZZ for private and unassigned ranges.
    const country = code === 'ZZ' ? '' : code;
    if (block !== null && prefixLength <= BLOCK_BITS) byBlock[block] = country;
    return country;
  };
}

export async function openCountryFinder(source?: CountrySource): Promise<CountryFinder> {
  let find: CountryFinder;
  await followCountryDatabase(source, (database) => {
    find = createCountryFinder(database);
  });
  return (address) => find(address);
}
