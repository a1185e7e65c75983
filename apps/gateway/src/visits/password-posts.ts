import type { IncomingMessage, ServerResponse } from 'node:http';
import { promisify } from 'node:util';
import type { Visit } from '@shorthop/contracts';
import { parseInput } from '@shorthop/http';
import { aliasId } from '@shorthop/links';
import { urlencoded } from 'express';
import * as z from 'zod';
import type { Limiter } from '../rate-limits/limiter';
import { clipHeader } from './describe-visit';
import type { ResolveVisit, Verdict } from './resolve-visit';

const formSchema = z.object({ password: z.string(), referrer: z.string().optional() });
const readForm = promisify<IncomingMessage, ServerResponse>(
  urlencoded({ limit: '4kb', parameterLimit: 10, type: () => true }),
);

/** The visit as its posted form completes it. */
export async function readPasswordPost(response: ServerResponse, visit: Visit): Promise<Visit> {
  await readForm(response.req, response);
  const body = 'body' in response.req ? (response.req.body ?? {}) : {};
  const { password, referrer } = parseInput(formSchema, body, 'body');
  return { ...visit, password, referrer: clipHeader(referrer ?? visit.referrer) };
}

export type TryPassword = (request: IncomingMessage, addressKey: string, visit: Visit) => Promise<Verdict>;

/** Guesses are limited for each address, never for a link as a whole, so that nobody can lock others out. */
export function createTryPassword(resolve: ResolveVisit, limiter: Limiter): TryPassword {
  return async (request, addressKey, visit) => {
    // Taken first and given back after, or guesses sent all at once would all get through.
    const taken = [
      await limiter.take('linkPasswordFailures', `${addressKey} ${aliasId(visit.domain, visit.code)}`),
      await limiter.take('linkPasswordAttempts', addressKey),
    ];
    const verdict = await new Promise<Verdict>((done) => resolve(request, addressKey, visit, done));
    // A guess that went unanswered may still have cost a hash.
    if (verdict.kind !== 'locked' && verdict.kind !== 'unavailable') {
      await Promise.all(taken.map(({ giveBack }) => giveBack()));
    }
    return verdict;
  };
}
