import { fieldProblem, operations } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import type { Domains } from '@shorthop/links';
import type { Router } from 'express';
import type { LinkFinder } from '../links/link-finder';

/** What the largest QR code holds at the default error correction. */
const MAX_QR_BYTES = 2331;

export function serveQrCodes(router: Router, finder: LinkFinder, domains: Domains): void {
  route(router, operations.getLinkQr, async (call) => {
    const { format, size } = call.query;
    // Percent-encoded, because scanners disagree on how to read anything but ASCII.
    const { href } = new URL(domains.shortUrl(await finder.toRead(call)));
    if (href.length > MAX_QR_BYTES)
      throw fieldProblem('invalid_request', 'code', 'is too long for a QR code');

    const { drawPng, drawSvg } = await import('./drawing');
    const image = await (format === 'svg' ? drawSvg : drawPng)(href, size);
    call.response.type(format).set('Cache-Control', 'no-store').end(image);
    return undefined;
  });
}
