export const UTM_NAMES = ['utm_source', 'utm_medium', 'utm_campaign', 'utm_term', 'utm_content'] as const;
export type UtmName = (typeof UTM_NAMES)[number];
export type UtmValues = Partial<Record<UtmName, string>>;

// The URL is handled as text: URL and URLSearchParams would respell the other parameters.
function partsOf(url: string): { base: string; pairs: string[]; fragment: string } {
  const [, base = '', query, fragment = ''] = /^([^?#]*)(?:\?([^#]*))?(.*)$/s.exec(url.trim()) ?? [];
  return { base, pairs: query === undefined ? [] : query.split('&'), fragment };
}

export function readUtm(url: string, name: UtmName): string {
  return new URLSearchParams(partsOf(url).pairs.join('&')).get(name) ?? '';
}

/** Sets one parameter where it stands, or last; an empty value removes it. */
export function withUtm(url: string, name: UtmName, value: string): string {
  const { base, pairs, fragment } = partsOf(url);
  const isNamed = (pair: string): boolean => new URLSearchParams(pair).has(name);
  const place = pairs.findIndex(isNamed);
  const kept = pairs.filter((pair) => !isNamed(pair));
  if (value)
    kept.splice(place < 0 ? kept.length : place, 0, `${name}=${encodeURIComponent(value.toWellFormed())}`);
  return `${base}${kept.length > 0 ? '?' : ''}${kept.join('&')}${fragment}`;
}

export function takesUtm(url: string): boolean {
  return url.trim() !== '' && !/^\s*(mailto|tel):/i.test(url);
}

export function withUtmValues(url: string, values: UtmValues): string {
  if (!takesUtm(url)) return url.trim();
  return UTM_NAMES.reduce((result, name) => {
    const value = values[name];
    return value === undefined ? result : withUtm(result, name, value.trim());
  }, url.trim());
}

/** The value that all of these addresses have, or null if they differ. */
export function sharedUtm(urls: string[], name: UtmName): string | null {
  const [first = '', ...others] = urls.filter(takesUtm).map((url) => readUtm(url, name));
  return others.every((value) => value === first) ? first : null;
}
