import { API_PREFIX } from '@shorthop/contracts';
import type { PacedLoad } from './paced';
import { destinationAt, randomVisit } from './traffic';
import { visitorAddresses } from './visitors';

export function visitLoad(links: number, perSecond: number): PacedLoad {
  const requests = visitorAddresses('mixed').map((address) => randomVisit(links, address));
  return { perSecond, requests, statuses: [302] };
}

/** The title keeps an earlier link from being reused. */
export function createLoad(apiKey: string, perSecond: number): PacedLoad {
  const requests = Array.from({ length: 10_000 }, (_, index) => {
    const body = JSON.stringify({ long_url: `${destinationAt(index)}&new`, title: 'A new link' });
    const headers = ['Host: localhost', `Authorization: Bearer ${apiKey}`, 'Content-Type: application/json'];
    return [`POST ${API_PREFIX}/links HTTP/1.1`, ...headers, `Content-Length: ${body.length}`, '', body].join(
      '\r\n',
    );
  });
  return { perSecond, requests, statuses: [201] };
}
