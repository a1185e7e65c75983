import { OPTION_COLUMNS, type CsvOptions } from '../option-cells';

const optionHeadings = Object.fromEntries(
  OPTION_COLUMNS.map(({ key, name }) => [key, [name.replaceAll('_', '')]]),
) as Record<keyof CsvOptions, string[]>;

/** What each product calls each column, in lower case without spaces or punctuation. The first found is used. */
const headings = {
  destination: [
    ...['longurl', 'destinationurl', 'originalurl', 'targeturl', 'longlink', 'originallink'],
    ...['destination', 'target', 'url', 'urls'],
  ],
  shortUrl: ['shorturl', 'shortlink', 'bitlink', 'link', 'links'],
  customUrls: ['customlink', 'customlinks', 'custombitlink', 'custombitlinks'],
  code: [
    'shortcode',
    'code',
    'keyword',
    'slashtag',
    'path',
    'slug',
    'alias',
    'backhalf',
    'custombackhalf',
    'key',
  ],
  domain: ['domain', 'shortdomain'],
  title: ['title', 'linktitle', 'description'],
  tags: ['tags', 'tag'],
  clicks: ['clicks', 'totalclicks', 'engagements', 'totalengagements', 'visits', 'visitcount', 'hits'],
  createdAt: ['createdat', 'datecreated', 'created', 'creationdate', 'createddate', 'createdon', 'timestamp'],
  expiresAt: ['expiresat', 'expirein', 'expiredat', 'expires', 'expiry', 'expirationdate', 'validuntil'],
  status: ['status'],
  banned: ['banned'],
  password: ['password', 'haspassword', 'passwordprotected'],
  ...optionHeadings,
  forwardQuery: ['forwardquery', 'forwardparameters'],
  // Only Shorthop writes these.
  match: ['matchedas'],
  updatedAt: ['updatedat'],
  deletedAt: ['deletedat'],
  blockedAt: ['blockedat'],
  passwordHash: ['passwordhash'],
};

// Beside `target` these are Kutt's and a YOURLS plugin's code. In any other file they mean something else.
const codeHeadingsBesideTarget = ['address', 'source'];

export type Field = keyof typeof headings;

/** Where each field stands in a row. */
export type Columns = Partial<Record<Field, number>>;

/** Empty unless the row names a destination. */
export function columnsOf(header: string[]): Columns {
  const names = header.map((cell) =>
    cell
      .normalize('NFKC')
      .toLowerCase()
      .replace(/\(utc\)|[^\p{L}\p{N}]/gu, ''),
  );
  const columns: Columns = {};
  for (const [field, known] of Object.entries(headings)) {
    const wanted =
      field === 'code' && names.includes('target') ? [...known, ...codeHeadingsBesideTarget] : known;
    const name = wanted.find((heading) => names.includes(heading));
    if (name) columns[field as Field] = names.indexOf(name);
  }
  if (columns.destination !== undefined) return columns;

  // In a bare list, `Link` heads the destinations. Beside any other column, a shortener wrote it.
  const { shortUrl, ...others } = columns;
  const isBareList =
    shortUrl !== undefined &&
    names[shortUrl]?.startsWith('link') &&
    Object.keys(others).every((field) => field === 'title' || field === 'tags');
  return isBareList ? { ...others, destination: shortUrl } : {};
}
