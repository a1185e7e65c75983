import * as z from 'zod';
import { workspaceQueryFields } from './fields';
import { linkRefSchema } from './link-changes';
import { linkOperations } from './links';
import type { Operations } from './operation';
import type { ProblemDocument } from './problems';

export const MAX_IMPORT_BYTES = 256 * 1024 * 1024;
export const MAX_IMPORT_ROWS = 2_000_000;
export const MAX_LISTED_REJECTIONS = 10_000;
const MAX_CHOSEN_LINKS = 5000;

const importResultSchema = z
  .object({
    imported: z.int(),
    unchanged: z.int().describe('Links that were there already.'),
    rejected: z.array(z.object({ line: z.int(), reason: z.string() })),
    rejected_count: z.int().describe('All rejections; `rejected` lists the first 10,000.'),
    web_risk_calls: z
      .int()
      .optional()
      .describe('With Google Web Risk set up, the billable look-ups that the imported links will cause.'),
    sample: z
      .array(
        z.object({
          line: z.int(),
          short_url: z.string().nullable(),
          long_url: z.string(),
          title: z.string().nullable(),
        }),
      )
      .describe('The first links imported. In a dry run, one that is to get a new code has no `short_url`.'),
  })
  .meta({ id: 'ImportResult' });
export type ImportResult = z.infer<typeof importResultSchema>;

/** A line of the answer to an import that accepts `application/x-ndjson`. The last is a result or an error. */
export type ImportEvent =
  { progress: { done: number; total: number } } | { result: ImportResult } | { error: ProblemDocument };

export const transferOperations = {
  importLinks: {
    method: 'post',
    path: '/imports',
    service: 'shortening',
    access: 'account',
    summary: 'Import links from a CSV file',
    description:
      'A file whose dates could be day-first or month-first is refused with `field` set to `date_order`. ' +
      'With `Accept: application/x-ndjson`, `{progress}` lines come first, then `{result}` or `{error}`.',
    query: z.strictObject({
      ...workspaceQueryFields,
      dry_run: z.stringbool().default(false).meta({ type: 'boolean', default: false }),
      tz: z.string().max(64).default('UTC').describe('The IANA zone of dates that name none.'),
      date_order: z.enum(['dmy', 'mdy']).optional().describe('How to read dates such as 01/02/2024.'),
    }),
    upload: { media: ['text/csv'] },
    maxBodyBytes: MAX_IMPORT_BYTES,
    responses: { 200: importResultSchema, 202: importResultSchema },
    alsoAnswersIn: ['application/x-ndjson'],
  },
  exportLinks: {
    method: 'get',
    path: '/exports',
    service: 'shortening',
    access: 'account',
    summary: "Export a workspace's links as CSV that can be imported again",
    description:
      'With filters, the links that `GET /links` would list. Without any, all links, deleted ones too.',
    query: linkOperations.listLinks.query.omit({ limit: true, cursor: true }),
    responses: { 200: { media: ['text/csv'] } },
    problems: ['invalid_url'],
  },
  exportChosenLinks: {
    method: 'post',
    path: '/exports',
    service: 'shortening',
    access: 'account',
    summary: 'Export the links that you name as CSV',
    description: 'A code that is unknown, purged or not yours is left out. Viewers are refused.',
    body: z.strictObject({ links: z.array(linkRefSchema).min(1).max(MAX_CHOSEN_LINKS) }),
    responses: { 200: { media: ['text/csv'] } },
  },
} satisfies Operations;
