import { lookup } from 'node:dns/promises';
import { isIPv6 } from 'node:net';

/** Every IP address that a host name stands for right now. */
export type Resolver = (hostname: string) => Promise<string[]>;

export const systemResolver: Resolver = async (hostname) =>
  (await lookup(hostname, { all: true })).map(({ address }) => address);

export interface AddressBook {
  /** Asks again if the last answer is older than `maxAgeMs`. Never rejects. */
  refresh(maxAgeMs?: number): Promise<void>;
}

/** Turns URLs into one origin for each instance behind them, and tells `onAnswer` of them all. */
export function createAddressBook(
  urls: string[],
  resolve: Resolver,
  onAnswer: (origins: string[]) => void,
): AddressBook {
  const originsByUrl = new Map<string, string[]>();
  let answeredAt = -Infinity;
  let asking: Promise<void> | null = null;

  async function ask(url: string): Promise<void> {
    const { hostname, port } = new URL(url);
    const originOf = (ip: string): string => `http://${isIPv6(ip) ? `[${ip}]` : ip}:${port || '80'}`;
    // While DNS is away, the instances that it last named are still the best guess.
    const addresses = await resolve(hostname.replace(/^\[|\]$/g, '')).catch(() => null);
    if (addresses) originsByUrl.set(url, addresses.map(originOf));
    onAnswer([...new Set([...originsByUrl.values()].flat())]);
  }

  return {
    async refresh(maxAgeMs = 0) {
      if (performance.now() - answeredAt < maxAgeMs) return;
      asking ??= Promise.all(urls.map(ask)).then(() => {
        answeredAt = performance.now();
        asking = null;
      });
      await asking;
    },
  };
}
