// What visitors send. An address is only ever the text of an `X-Forwarded-For` header.

const VISITORS = 100_000;
/** `mixed` is half IPv6. */
export type AddressMix = 'mixed' | 'ipv4';

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
const scatter = (index: number, factor: number): number => Math.imul(index + 1, factor) >>> 0;

/** Scattered over all of IPv4. */
export function addressAt(index: number): string {
  const value = (index * 506_952_113) % 2 ** 32;
  return [2 ** 24, 2 ** 16, 2 ** 8, 1].map((unit) => Math.floor(value / unit) % 256).join('.');
}

/** The first groups of the blocks that the five regional registries hand out. */
const REGISTRY_BLOCKS = [
  '2001',
  '2400',
  '2401',
  '2409',
  '2600',
  '2601',
  '2607',
  '2804',
  '2a00',
  '2a01',
  '2a02',
  '2c0f',
];
const PROVIDERS = 2000;

/** A /64 of its own in one of the providers' /32s, with a random-looking host part as phones have. */
function ipv6At(index: number): string {
  const provider = index % PROVIDERS;
  const groups = [0x9e3779b1, 0x85ebca6b, 0xc2b2ae35].flatMap((factor) => {
    const value = scatter(index, factor);
    return [value >>> 16, value & 0xffff];
  });
  const rest = [scatter(provider, 0x27d4eb2f) >>> 16, ...groups].map((group) => group.toString(16));
  return [REGISTRY_BLOCKS[provider % REGISTRY_BLOCKS.length], ...rest].join(':');
}

export function visitorAddresses(mix: AddressMix): string[] {
  return range(VISITORS).map((index) =>
    mix === 'mixed' && index % 2 ? ipv6At(index >> 1) : addressAt(index),
  );
}

const WEBKIT = 'AppleWebKit/537.36 (KHTML, like Gecko)';
const iphone = (n: number): string =>
  `Mozilla/5.0 (iPhone; CPU iPhone OS ${15 + (n % 4)}_${n >> 2} like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko)`;

/** Ten families in 40 versions each. */
export const USER_AGENTS = range(40).flatMap((n) => [
  `Mozilla/5.0 (Windows NT 10.0; Win64; x64) ${WEBKIT} Chrome/${100 + n}.0.0.0 Safari/537.36`,
  `Mozilla/5.0 (Windows NT 10.0; Win64; x64) ${WEBKIT} Chrome/${100 + n}.0.0.0 Safari/537.36 Edg/${100 + n}.0.0.0`,
  `Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) ${WEBKIT} Chrome/${100 + n}.0.0.0 Safari/537.36`,
  `Mozilla/5.0 (X11; Linux x86_64; rv:${100 + n}.0) Gecko/20100101 Firefox/${100 + n}.0`,
  `Mozilla/5.0 (Linux; Android 10; K) ${WEBKIT} Chrome/${100 + n}.0.0.0 Mobile Safari/537.36`,
  `Mozilla/5.0 (Linux; Android 14; SM-S9${10 + n}B) ${WEBKIT} SamsungBrowser/25.0 Chrome/121.0.0.0 Mobile Safari/537.36`,
  `${iphone(n)} Version/${15 + (n % 4)}.${n >> 2} Mobile/15E148 Safari/604.1`,
  `${iphone(n)} Mobile/15E148 Instagram ${300 + n}.0.0.12.105 (iPhone15,2; iOS 17_5; en_US; en; scale=3.00; 1179x2556)`,
  `${iphone(n)} Mobile/15E148 [FBAN/FBIOS;FBAV/${430 + n}.0.0.34.107;FBDV/iPhone14,5;FBLC/en_GB]`,
  `Mozilla/5.0 (compatible; PreviewBot/1.${n}; +https://bots.example.com/)`,
]);

/** 300 sites, and as often a third of visits have none. Browsers mostly send only the origin. */
export const REFERRER_LINES = range(450).map((n) =>
  n < 300 ? `Referer: https://news-${n}.example.com/${n % 5 === 0 ? `articles/${n}?page=2` : ''}` : '',
);
