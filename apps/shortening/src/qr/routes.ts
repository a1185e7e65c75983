import { fieldProblem, operations, QR_MARKER } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import type { Router } from 'express';
import type { LinkContext } from '../links/context';
import { findLink, refOf } from '../links/find-link';

/** What the largest QR code holds at the default error correction. */
const MAX_QR_BYTES = 2331;

export function serveQrCodes(router: Router, context: LinkContext): void {
  route(router, operations.getLinkQr, async (call) => {
    const { format, size, marker } = call.query;
    const link = await findLink(context, call.caller, 'read', refOf(call));
    // Percent-encoded, because scanners disagree on how to read anything but ASCII.
    const { href } = new URL(context.domains.shortUrl(link) + (marker ? `?${QR_MARKER}` : ''));
    if (href.length > MAX_QR_BYTES)
      throw fieldProblem('invalid_request', 'code', 'is too long for a QR code');

    const { drawPng, drawSvg } = await import('./drawing');
    const image = await (format === 'svg' ? drawSvg : drawPng)(href, size);
    call.response.type(format).set('Cache-Control', 'no-store').end(image);
    return undefined;
  });
}
