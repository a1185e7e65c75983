import type { Address } from './address';
import {
  followCountryDatabase,
  type CountryDatabase,
  type CountrySource,
  type DatabaseRecord,
} from './country-database';

const MAX_CACHED_BLOCKS = 100_000;

/** A country's ISO code and a city's English name. Each is the empty string where it is not known. */
export interface Place {
  country: string;
  city: string;
}

export type PlaceFinder = (address: Address) => Place;

const NOWHERE: Place = { country: '', city: '' };

function placeOf({ country_code, country, city }: DatabaseRecord): Place {
  const code = country_code ?? country?.iso_code;
  // DB-IP gives ZZ for private and unassigned ranges.
  if (code === undefined || code === 'ZZ') return NOWHERE;
  return { country: code, city: (typeof city === 'string' ? city : city?.names?.en) ?? '' };
}

function createPlaceFinder(reader: CountryDatabase): PlaceFinder {
  // Most addresses lie in a block that is all in one country: a /16 of IPv4, or the /32 that an IPv6 provider gets.
  // Remembering those spares the reader's own parsing and its walk down the tree.
  const caches = { 4: new Map<number, Place>(), 6: new Map<number, Place>() };

  return ({ text, bytes }) => {
    const [version, blockBytes] = bytes.length === 4 ? ([4, 2] as const) : ([6, 4] as const);
    if (version > reader.metadata.ipVersion) return NOWHERE;
    let block = 0;
    for (let index = 0; index < blockBytes; index += 1) block = (block << 8) | (bytes[index] ?? 0);
    const cache = caches[version];
    const known = cache.get(block);
    if (known !== undefined) return known;

    const [record, prefixLength] = reader.getWithPrefixLength(text);
    const place = record ? placeOf(record) : NOWHERE;
    if (cache.size >= MAX_CACHED_BLOCKS) cache.clear();
    if (prefixLength <= blockBytes * 8) cache.set(block, place);
    return place;
  };
}

export async function openPlaceFinder(source?: CountrySource): Promise<PlaceFinder> {
  let find: PlaceFinder;
  await followCountryDatabase(source, (database) => {
    find = createPlaceFinder(database);
  });
  return (address) => find(address);
}
