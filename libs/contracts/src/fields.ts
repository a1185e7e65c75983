import { z } from 'zod';

const CONTROL_OR_BROKEN = /[\p{Cc}\p{Cs}]/u;
const MAX_PASSWORD_BYTES = 72;

/** One line of text that every store keeps exactly as it is. */
export function lineOfText(maxLength: number): z.ZodString {
  return z
    .string()
    .max(maxLength, `must be at most ${maxLength} characters`)
    .refine((text) => !CONTROL_OR_BROKEN.test(text), 'must be one line, without control characters');
}

export function passwordOfAtLeast(minLength: number): z.ZodString {
  return z
    .string()
    .min(minLength, `must be at least ${minLength} character${minLength === 1 ? '' : 's'}`)
    .refine(
      (password) => new TextEncoder().encode(password).length <= MAX_PASSWORD_BYTES,
      `must be at most ${MAX_PASSWORD_BYTES} bytes`,
    )
    .describe(`At most ${MAX_PASSWORD_BYTES} bytes.`);
}

const upperCaseTime = z.iso.datetime({ offset: true });

/** RFC 3339 allows a lower-case `t` and `z`, which zod's format does not. */
export const timeSchema = z
  .string()
  .toUpperCase()
  .refine(
    (time) => upperCaseTime.safeParse(time).success,
    'must be a real RFC 3339 time with an offset, such as 2030-01-31T09:00:00Z',
  )
  .meta({ format: 'date-time' });

export const emailSchema = z
  .string()
  .trim()
  .max(254)
  .toLowerCase()
  .check(z.email({ pattern: z.regexes.html5Email, error: 'must be an email address' }));

export const tokenSchema = z.string().min(1).max(2048);

export const pageQueryFields = {
  limit: z.coerce.number().int().min(1).max(500).default(50),
  cursor: z.string().max(1024).optional().describe('The `next_cursor` of the page before.'),
};
