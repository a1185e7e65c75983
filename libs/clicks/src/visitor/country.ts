import type { Address } from './address';
import { followCountryDatabase, type CountryDatabase, type CountrySource } from './country-database';

const MAX_CACHED_BLOCKS = 100_000;

/** The ISO code of an address's country, or the empty string. */
export type CountryFinder = (address: Address) => string;

function createCountryFinder(reader: CountryDatabase): CountryFinder {
  // Most addresses lie in a block that is all in one country: a /16 of IPv4, or the /32 that an IPv6 provider gets.
  // Remembering those spares the reader's own parsing and its walk down the tree.
  const caches = { 4: new Map<number, string>(), 6: new Map<number, string>() };

  return ({ text, bytes }) => {
    const [version, blockBytes] = bytes.length === 4 ? ([4, 2] as const) : ([6, 4] as const);
    if (version > reader.metadata.ipVersion) return '';
    let block = 0;
    for (let index = 0; index < blockBytes; index += 1) block = (block << 8) | (bytes[index] ?? 0);
    const cache = caches[version];
    const known = cache.get(block);
    if (known !== undefined) return known;

    const [record, prefixLength] = reader.getWithPrefixLength(text);
    const code = record?.country_code ?? record?.country?.iso_code ?? '';
    // DB-IP gives ZZ for private and unassigned ranges.
    const country = code === 'ZZ' ? '' : code;
    if (cache.size >= MAX_CACHED_BLOCKS) cache.clear();
    if (prefixLength <= blockBytes * 8) cache.set(block, country);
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
