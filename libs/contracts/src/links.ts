import * as z from 'zod';
import { advisorySchema } from './advisory';
import {
  emailSchema,
  lineOfText,
  pageQueryFields,
  passwordOfAtLeast,
  timeSchema,
  tokenSchema,
  workspaceQueryFields,
} from './fields';
import type { Operations } from './operation';
import { problemSchema } from './problems';
import { COUNTRIES, DEVICES, SYSTEMS } from './rule-names';

export const MAX_BULK_LINKS = 500;
export const MAX_TITLE_LENGTH = 300;
export const MAX_TAG_LENGTH = 64;
export const MAX_TAGS = 20;
export const MAX_VISIT_LIMIT = 1_000_000_000;
export const MAX_TTL_SECONDS = 100 * 366 * 86_400;

export const destinationSchema = z.string().meta({
  description:
    'A URL of up to 8,192 characters: http, https, mailto, tel, or a scheme that the operator allows. ' +
    'A bare host gets `https://`.',
  minLength: 1,
});

export const titleSchema = lineOfText(MAX_TITLE_LENGTH);
export const tagsSchema = z.array(lineOfText(MAX_TAG_LENGTH).regex(/\S/, 'must not be blank')).max(MAX_TAGS);

/** Any letter case is taken, which an enum cannot say. */
function nameAmong(names: string[], choice = `one of ${names.join(', ')}`): z.ZodString {
  const known = new Set(names.map((name) => name.toLowerCase()));
  return z
    .string()
    .max(32)
    .refine((name) => known.has(name.toLowerCase()), {
      error: ({ input }) => `no visitor has ${JSON.stringify(input)}; use ${choice}`,
    })
    .describe(`In any letter case, ${choice}.`);
}

const anyOf = (name: z.ZodString): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(name).min(1).max(250).optional();

const queryConditionSchema = z.strictObject({
  name: lineOfText(100).min(1),
  value: lineOfText(200).optional().describe('Without it, any value will do.'),
});

const ruleSchema = z
  .strictObject({
    when: z
      .strictObject({
        country: anyOf(nameAmong(COUNTRIES, 'an ISO 3166 country code, such as GB, or unknown')),
        device: anyOf(nameAmong(DEVICES)),
        system: anyOf(nameAmong(SYSTEMS)),
        language: anyOf(
          z
            .string()
            .regex(/^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}$/, 'must be a language tag, such as de or pt-BR'),
        ),
        after: timeSchema.optional().describe('Holds from this time on.'),
        before: timeSchema.optional().describe('Holds until this time.'),
        query: z
          .array(queryConditionSchema)
          .min(1)
          .max(10)
          .optional()
          .describe("Parameters that the visit's query must all have, decoded and in the same letter case."),
      })
      .refine((when) => Object.keys(when).length > 0, 'needs at least one condition')
      .refine(({ after = '', before = '' }) => !(Date.parse(before) <= Date.parse(after)), {
        path: ['before'],
        error: "must be later than the rule's start",
      })
      .meta({ minProperties: 1 }),
    long_url: destinationSchema,
  })
  .meta({ id: 'Rule' });

const splitTargetSchema = z
  .strictObject({ long_url: destinationSchema, weight: z.number().positive().max(1_000_000) })
  .meta({ id: 'SplitTarget' });

export const rulesSchema = z.array(ruleSchema).max(20);
export const splitSchema = z.array(splitTargetSchema).max(10);
export type Rule = z.infer<typeof ruleSchema>;
export type SplitTarget = z.infer<typeof splitTargetSchema>;

const externalIdSchema = lineOfText(255).min(1, 'must not be empty');

/** Set and shown under one name. A new one needs a line here and a row in the table of link fields. */
export const optionFields = {
  starts_at: timeSchema.nullable().describe('Until then a visit gets 404.'),
  max_clicks: z
    .int()
    .min(1)
    .max(MAX_VISIT_LIMIT)
    .nullable()
    .describe('How many visits are let through. `uses` counts them.'),
  expired_url: destinationSchema.nullable().describe('Where people go once the link is expired or used up.'),
  redirect_status: z
    .literal([301, 302, 307, 308])
    .nullable()
    .describe('Null for 302. 307 and 308 answer any method.'),
  external_id: externalIdSchema
    .nullable()
    .describe('Your own text, to find the link by. It need not be unique.'),
  forward_path: z
    .boolean()
    .describe("Adds what follows the code in a visit's path to the destination's path."),
  forward_query: z.boolean(),
  rules: rulesSchema.describe('The first rule whose conditions all hold takes the visit.'),
  split: splitSchema.describe('Shares, by weight, the visits that no rule took.'),
};

/** What an owner can edit, as answers show it. */
const shownFields = {
  long_url: z.string().nullable().describe('Null once the link is purged.'),
  title: z.string().nullable(),
  tags: z.array(z.string()),
  expires_at: timeSchema.nullable(),
  has_password: z.boolean(),
  ...optionFields,
};

type Clearable<Shape extends Record<string, z.ZodType>> = {
  [Name in keyof Shape]: z.ZodOptional<z.ZodNullable<Shape[Name]>>;
};

function clearable<Shape extends Record<string, z.ZodType>>(shape: Shape): Clearable<Shape> {
  const entries = Object.entries(shape).map(([name, schema]) => [
    name,
    schema.nullish().meta({ description: schema.description }),
  ]);
  return Object.fromEntries(entries) as Clearable<Shape>;
}

const linkStatusSchema = z.enum(['active', 'scheduled', 'used_up', 'expired', 'deleted', 'blocked']);
export type LinkStatus = z.infer<typeof linkStatusSchema>;

export const linkSchema = z
  .object({
    code: z.string(),
    domain: z.string(),
    short_url: z.string(),
    ...shownFields,
    status: linkStatusSchema,
    advisory: advisorySchema.optional(),
    clicks: z.int().nullable().describe('Visits by people. Null while analytics is away.'),
    imported_clicks: z
      .int()
      .describe('The part of `clicks` that came with an import, and is in no statistics.'),
    uses: z.int().describe('Visits that were let through while the link had `max_clicks`.'),
    owner_id: z.string().nullable().describe('Its workspace. Null for an anonymous link.'),
    created_by: z.string().nullable().describe('The account that made it.'),
    created_at: timeSchema,
    updated_at: timeSchema,
    updated_by: z.string().nullable(),
    version: z.int(),
  })
  .meta({ id: 'Link' });
export type LinkView = z.infer<typeof linkSchema>;

const createdLinkSchema = linkSchema
  .extend({ manage_token: z.string().optional().describe('For an anonymous link; shown once.') })
  .meta({ id: 'CreatedLink' });
export type CreatedLinkView = z.infer<typeof createdLinkSchema>;

const editableFields = {
  ttl: z
    .int()
    .min(1)
    .max(MAX_TTL_SECONDS, 'must be at most 100 years')
    .nullish()
    .describe('Seconds from now. Not with `expires_at`.'),
  expires_at: timeSchema.nullish().describe('Null for never, which needs an account.'),
  title: titleSchema.nullish(),
  tags: tagsSchema.nullish(),
  password: passwordOfAtLeast(1).nullish(),
  ...clearable(optionFields),
  check_token: tokenSchema.optional().describe('From `POST /checks`.'),
};

export const newLinkSchema = z
  .strictObject({
    long_url: destinationSchema,
    alias: z
      .string()
      .meta({ minLength: 1 })
      .optional()
      .describe(
        'Up to 64 letters, digits, emoji, `-` and `_`, with `.`, `@`, `~`, `・` or `/` between them. At most 8 parts between slashes, and no Latin mixed with Greek or Cyrillic. Needs an account.',
      ),
    domain: z.string().max(260).optional().describe('A host that `GET /domains` lists.'),
    code_length: z.literal([6, 8, 16]).optional(),
    reuse: z.boolean().optional().describe('False always makes a new link, which no later call gets back.'),
    ...editableFields,
    email: emailSchema.optional().describe('Where to mail the management link of an anonymous link.'),
    challenge: tokenSchema.optional().describe('A solved ALTCHA challenge from `GET /challenge`, in base64.'),
  })
  .meta({ id: 'NewLink' });
export type NewLink = z.infer<typeof newLinkSchema>;

const linkEditSchema = z
  .strictObject({ long_url: destinationSchema.optional(), ...editableFields })
  .meta({ id: 'LinkEdit', description: 'A field left out stays as it is; null clears it.' });
export type LinkEdit = z.infer<typeof linkEditSchema>;

const changedFieldsSchema = z.object(shownFields).partial().meta({ id: 'ChangedFields' });
export type ChangedFields = z.infer<typeof changedFieldsSchema>;

const actorSchema = z
  .object({
    kind: z
      .enum(['account', 'api_key', 'admin', 'import', 'token', 'anonymous', 'system'])
      .describe('`token` is a management token, and `system` is Shorthop itself.'),
    account_id: z.string().nullable(),
    api_key_id: z.string().nullable(),
  })
  .meta({ id: 'Actor' });

const changeSchema = z
  .object({
    version: z.int(),
    at: timeSchema,
    by: z.string().nullable().describe('An account id; null for a management token or Shorthop itself.'),
    by_name: z
      .string()
      .describe('An email address if you may see it, or else words such as "an administrator".'),
    actor: actorSchema,
    action: z.enum(['create', 'edit', 'delete', 'restore', 'block', 'unblock', 'claim', 'transfer']),
    from: changedFieldsSchema.nullable(),
    to: changedFieldsSchema.nullable(),
  })
  .meta({ id: 'Change' });
export type Change = z.infer<typeof changeSchema>;

const domainField = z.string().max(260).optional().describe('The host of a link on another short domain.');

/** What names one link in a call. */
export const oneLink = {
  params: z.object({ code: z.string() }),
  query: z.strictObject({ domain: domainField }),
};

const ifMatch = z.object({
  'if-match': z.string().optional().describe('The `ETag` that this change builds on.'),
});
const idempotencyKey = z.object({
  'idempotency-key': lineOfText(255)
    .min(1)
    .optional()
    .describe('Makes a retry safe for a day. For accounts.'),
});
const onOwnLink = { service: 'shortening', access: 'link', ...oneLink } as const;

export const linkOperations = {
  createLink: {
    method: 'post',
    path: '/links',
    service: 'shortening',
    access: 'anyone',
    summary: 'Shorten a URL',
    description: '200 means that a link of the caller was reused. 202 means that caches catch up within 2 s.',
    query: z.strictObject(workspaceQueryFields),
    headers: idempotencyKey,
    body: newLinkSchema,
    responses: { 200: createdLinkSchema, 201: createdLinkSchema, 202: createdLinkSchema },
    problems: [
      'invalid_url',
      'invalid_alias',
      'premium_required',
      'alias_taken',
      'idempotency_conflict',
      'unsafe_url',
      'challenge_required',
      'mail_not_configured',
    ],
  },
  createLinks: {
    method: 'post',
    path: '/links/bulk',
    service: 'shortening',
    access: 'account',
    summary: 'Shorten many URLs',
    query: z.strictObject(workspaceQueryFields),
    body: z.strictObject({
      links: z
        .array(z.unknown().meta({ $ref: '#/components/schemas/NewLink' }))
        .min(1)
        .max(MAX_BULK_LINKS)
        .describe('Each is checked on its own, so a bad one fails alone.'),
    }),
    headers: idempotencyKey,
    maxBodyBytes: 5 * 1024 * 1024,
    responses: { 200: bulkAnswer(), 202: bulkAnswer() },
  },
  listLinks: {
    method: 'get',
    path: '/links',
    service: 'shortening',
    access: 'account',
    summary: "List a workspace's links, newest first",
    query: z.strictObject({
      ...workspaceQueryFields,
      long_url: z.string().optional().describe('Only links to this destination.'),
      external_id: externalIdSchema.optional().describe('Only links with exactly this `external_id`.'),
      q: lineOfText(200)
        .optional()
        .describe('Words in the short URL, title, tags or any destination. The start of a word is enough.'),
      tag: z
        .union([lineOfText(64), z.array(lineOfText(64)).max(20)], {
          error: 'must be at most 20 tags, each one line of at most 64 characters',
        })
        .optional()
        .describe('Repeat it for links that have all of several tags.'),
      domain: z.string().max(260).optional().describe('Only links on this short domain.'),
      expires_before: timeSchema.optional().describe('Only links whose expiry is before this time.'),
      status: linkStatusSchema.optional().describe('Without it, all but deleted links.'),
      sort: z
        .enum(['created', 'clicks'])
        .optional()
        .describe(
          'Newest first by default. `clicks` puts the most clicked first, by totals up to a minute old.',
        ),
      ...pageQueryFields,
    }),
    responses: {
      200: z.object({
        links: z.array(linkSchema).describe('Fewer than `limit` if they are large, even when more follow.'),
        next_cursor: z.string().nullable(),
        total: z.int().describe('How many links match, on all pages.'),
        total_capped: z.boolean().describe('True if counting stopped at `total`, and more links match.'),
      }),
    },
    problems: ['invalid_url'],
  },
  getLink: {
    ...onOwnLink,
    method: 'get',
    path: '/links/{code}',
    summary: 'Read a link, whatever its status',
    query: oneLink.query.extend({
      fields: z.string().optional().describe('Leaves all but these out of the answer. Comma-separated.'),
    }),
    responses: { 200: linkSchema },
    problems: ['link_not_found'],
  },
  editLink: {
    ...onOwnLink,
    method: 'patch',
    path: '/links/{code}',
    summary: 'Edit or extend a link',
    headers: ifMatch,
    body: linkEditSchema,
    responses: { 200: linkSchema, 202: linkSchema },
    problems: [
      'invalid_url',
      'link_not_found',
      'link_deleted',
      'link_expired',
      'version_mismatch',
      'unsafe_url',
    ],
  },
  deleteLink: {
    ...onOwnLink,
    method: 'delete',
    path: '/links/{code}',
    summary: 'Delete a link; it can be restored for 30 days',
    headers: ifMatch,
    responses: { 202: null, 204: null },
    problems: ['link_not_found', 'version_mismatch'],
  },
  restoreLink: {
    ...onOwnLink,
    method: 'post',
    path: '/links/{code}/restore',
    summary: 'Restore a deleted link',
    responses: { 200: linkSchema, 202: linkSchema },
    problems: ['link_not_found', 'link_deleted', 'link_expired', 'unsafe_url'],
  },
  getLinkHistory: {
    ...onOwnLink,
    method: 'get',
    path: '/links/{code}/history',
    summary: 'List the changes to a link, newest first',
    query: oneLink.query.extend({
      before: z.coerce
        .number()
        .int()
        .min(1)
        .optional()
        .describe('Only versions below this: the `next_before` of the page before.'),
    }),
    responses: {
      200: z.object({
        changes: z.array(changeSchema).describe('Up to 1,000, or fewer if they are large.'),
        next_before: z.int().nullable().describe('Null on the last page.'),
      }),
    },
    problems: ['link_not_found'],
  },
} satisfies Operations;

function bulkAnswer(): z.ZodType<{ results: BulkResult[] }> {
  return z.object({
    results: z.array(z.union([z.object({ link: linkSchema }), z.object({ error: problemSchema })])),
  });
}

export type BulkResult = { link: LinkView } | { error: z.infer<typeof problemSchema> };
