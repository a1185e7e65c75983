import { MAX_BULK_LINKS, Problem } from '@shorthop/contracts';
import type { Request } from 'express';
import type { Challenges } from '../challenge/challenges';
import type { Limiter } from '../rate-limits/limiter';
import { bytesOf, fieldOf } from './raw-body';

/** Parsing holds up visits, so a body this large counts as a create whatever turns out to be in it. */
const BYTES_PER_CREATE = 64 * 1024;

export interface CreateLimitParts {
  limiter: Limiter;
  challenges: Challenges;
  /** How many anonymous creates a minute need no challenge. */
  unchallengedCreates: number;
}

export async function limitAnonymousCreate(
  request: Request,
  { limiter, challenges, unchallengedCreates }: CreateLimitParts,
): Promise<void> {
  const { total, retryAfterSeconds, giveBack } = await limiter.take(
    'anonymousCreates',
    limiter.addressOf(request),
  );
  if (unchallengedCreates > 0 && total <= unchallengedCreates) return;

  const solution = fieldOf(request, 'challenge');
  if (await challenges.redeem(solution)) return;
  if (bytesOf(request).length < BYTES_PER_CREATE) await giveBack();
  const detail =
    solution === undefined
      ? 'Solve a challenge from GET /api/v1/challenge and send it as "challenge", or sign in.'
      : 'This challenge is unsolved, used or expired. Solve a new one from GET /api/v1/challenge.';
  throw new Problem('challenge_required', detail, { retryAfterSeconds });
}

export async function limitBulkCreate(request: Request, accountId: string, limiter: Limiter): Promise<void> {
  const prepaid = Math.floor(bytesOf(request).length / BYTES_PER_CREATE);
  if (prepaid > 0) await limiter.take('accountCreates', accountId, prepaid);
  const links = fieldOf(request, 'links');
  const count = Array.isArray(links) && links.length <= MAX_BULK_LINKS ? links.length : 1;
  if (count > prepaid) await limiter.take('accountCreates', accountId, count - prepaid);
}
