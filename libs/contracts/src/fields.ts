import * as z from 'zod';

// eslint-disable-next-line no-control-regex -- not \p{Cc}, which many readers of OpenAPI patterns lack
const NO_CONTROLS = /^[^\x00-\x1f\x7f-\x9f]*$/;
const HALF_A_PAIR = /\p{Cs}/u;
const NOT_ONE_LINE = 'must be one line, without control characters';
const MAX_PASSWORD_BYTES = 72;

/** One line of text that every store keeps exactly as it is. */
export function lineOfText(maxLength: number): z.ZodString {
  return z
    .string()
    .max(maxLength, `must be at most ${maxLength} characters`)
    .regex(NO_CONTROLS, NOT_ONE_LINE)
    .refine((text) => !HALF_A_PAIR.test(text), NOT_ONE_LINE);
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

// Stricter than a browser's check, which lets through stray dots and numeric domains that no mail can be sent to.
const ATOM = "[\\w!#$%&'*+/=?^`{|}~-]+";
const LABEL_END = '(?:[A-Za-z0-9-]{0,61}[A-Za-z0-9])?';
const EMAIL = new RegExp(`^${ATOM}(?:\\.${ATOM})*@(?:[A-Za-z0-9]${LABEL_END}\\.)*[A-Za-z]${LABEL_END}$`);

export const emailSchema = z
  .string()
  .trim()
  .max(254)
  .toLowerCase()
  .check(z.email({ pattern: EMAIL, error: 'must be an email address' }))
  .refine((address) => address.indexOf('@') <= 64, 'must have at most 64 characters before the @');

export const tokenSchema = z.string().min(1).max(2048);

export const workspaceIdSchema = lineOfText(64).min(1);

/** For the query of a call that names no link. */
export const workspaceQueryFields = {
  workspace: workspaceIdSchema
    .optional()
    .describe("A workspace's id. Without it, the API key's workspace, or else your personal one."),
};

export const pageQueryFields = {
  limit: z.coerce.number().int().min(1).max(500).default(50),
  cursor: z.string().max(1024).optional().describe('The `next_cursor` of the page before.'),
};
