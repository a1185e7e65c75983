import type { IncomingMessage, ServerResponse } from 'node:http';
import { promisify } from 'node:util';
import type { Visit } from '@shorthop/contracts';
import { aliasId } from '@shorthop/links';
import { hashToken, MINUTE_MS, type WindowCounter } from '@shorthop/platform';
import { urlencoded } from 'express';
import { z } from 'zod';
import { parseInput } from '@shorthop/http';
import { clipHeader } from './describe-visit';
import type { ResolveVisit, Verdict } from './resolve-visit';

export interface PasswordPosts {
  /** The visit as the posted form completes it. */
  read(request: IncomingMessage, response: ServerResponse, visit: Visit): Promise<Visit>;
  attempt(request: IncomingMessage, addressKey: string, visit: Visit): Promise<Verdict>;
}

const GUESS_WINDOW_MS = 15 * MINUTE_MS;
// Each guess costs a hash, so one address cannot multiply its guesses by the links that it knows.
const LINKS_TO_GUESS_AT = 10;

const formSchema = z.object({ password: z.string(), referrer: z.string().optional() });
const readForm = promisify(urlencoded({ limit: '4kb', parameterLimit: 10, type: () => true }));

/** Guesses are limited for each address, never for a link as a whole, so that nobody can lock others out. */
export function createPasswordPosts(
  resolveVisit: ResolveVisit,
  counter: WindowCounter,
  maxGuesses: number | undefined,
): PasswordPosts {
  function allowancesFor(addressKey: string, { domain, code }: Visit): { key: string; max: number }[] {
    if (maxGuesses === undefined) return [];
    const link = aliasId(domain, code);
    return [
      { key: `guesses:${hashToken(addressKey)}`, max: maxGuesses * LINKS_TO_GUESS_AT },
      { key: `guesses:${hashToken(`${addressKey} ${link}`)}`, max: maxGuesses },
    ];
  }

  return {
    async read(request, response, visit) {
      await readForm(request, response);
      const { body = {} } = request as IncomingMessage & { body?: unknown };
      const { password, referrer } = parseInput(formSchema, body, 'body');
      return { ...visit, password, referrer: clipHeader(referrer ?? visit.referrer) };
    },

    async attempt(request, addressKey, visit) {
      const allowances = allowancesFor(addressKey, visit);
      const count = (amount: number): Promise<number[]> =>
        Promise.all(
          allowances.map(async ({ key, max }) => {
            const { total, resetsInMs } = await counter.add(key, amount, GUESS_WINDOW_MS);
            return total > max ? resetsInMs : 0;
          }),
        );

      // Counted first and given back after, or guesses sent all at once would all get through.
      const waitMs = Math.max(0, ...(await count(1)));
      const verdict: Verdict =
        waitMs > 0
          ? { kind: 'limited', waitMs }
          : await new Promise((done) => resolveVisit(request, addressKey, visit, done));
      if (verdict.kind !== 'locked' && verdict.kind !== 'unavailable') await count(-1);
      return verdict;
    },
  };
}
