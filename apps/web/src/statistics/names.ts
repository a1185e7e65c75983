import type { FilterName } from '@shorthop/contracts';

const regions = new Intl.DisplayNames('en', { type: 'region' });

const WORDS = new Map(
  Object.entries({
    unknown: 'Unknown',
    other: 'Other',
    direct: 'Direct',
    desktop: 'Desktop',
    phone: 'Phone',
    tablet: 'Tablet',
    link: 'Link',
    qr: 'QR code',
  }),
);

export const FILTER_LABELS: Record<FilterName, string> = {
  country: 'Country',
  city: 'City',
  referrer: 'Referrer',
  device: 'Device',
  browser: 'Browser',
  system: 'System',
  source: 'Source',
};

/** How the app writes a name from one of the API's lists. */
export function displayName(filter: FilterName, name: string): string {
  const country = filter === 'country' && /^[A-Z]{2}$/.test(name) ? regions.of(name) : undefined;
  return country ?? WORDS.get(name) ?? name;
}
