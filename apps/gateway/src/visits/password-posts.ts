import type { IncomingMessage, ServerResponse } from 'node:http';
import { parse as parseQueryString } from 'node:querystring';
import type { Visit } from '@shorthop/contracts';
import { parseInput, readBody } from '@shorthop/http';
import { aliasId } from '@shorthop/links';
import * as z from 'zod';
import type { Limiter } from '../rate-limits/limiter';
import { clipHeader } from './describe-visit';
import type { ResolveVisit, VisitResult } from './resolve-visit';

const formSchema = z.object({ password: z.string(), referrer: z.string().optional() });
const MAX_FORM_BYTES = 4096;

/** The visit as its posted form completes it. */
export async function readPasswordPost(
  response: ServerResponse,
  visit: Visit,
  addressKey: string,
): Promise<Visit> {
  const { bytes } = await readBody(response, MAX_FORM_BYTES, { key: addressKey, isAccount: false });
  const body = parseQueryString(bytes.toString());
  const { password, referrer } = parseInput(formSchema, body, 'body');
  return { ...visit, password, referrer: clipHeader(referrer ?? visit.referrer) };
}

export type TryPassword = (
  request: IncomingMessage,
  addressKey: string,
  visit: Visit,
) => Promise<VisitResult>;

/** Guesses are limited for each address, never for a link as a whole, so that nobody can lock others out. */
export function createTryPassword(resolve: ResolveVisit, limiter: Limiter): TryPassword {
  return async (request, addressKey, visit) => {
    // Charged first and refunded after, or guesses sent all at once would all get through.
    const charges = [
      await limiter.charge('linkPasswordFailures', `${addressKey} ${aliasId(visit.domain, visit.code)}`),
      await limiter.charge('linkPasswordAttempts', addressKey),
    ];
    const guess = { ...visit, guesser: limiter.pseudonymOf(addressKey) };
    const result = await new Promise<VisitResult>((done) => resolve(request, addressKey, guess, done));
    // A guess that went unanswered may still have cost a hash.
    if (result.kind !== 'locked' && result.kind !== 'unavailable') {
      await Promise.all(charges.map(({ refund }) => refund()));
    }
    return result;
  };
}
