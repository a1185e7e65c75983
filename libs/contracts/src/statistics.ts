import * as z from 'zod';
import { timeSchema } from './fields';
import { oneLink } from './links';
import type { Operations } from './operation';

const boundSchema = z.union([timeSchema, z.iso.date()], {
  error: 'must be a real date, or an RFC 3339 time with an offset (write its + as %2B)',
});

export const statisticsRangeSchema = z.object({
  from: boundSchema
    .optional()
    .describe(
      'A time, rounded down to a quarter hour, or a date in `tz`. By default, the range has 30 days.',
    ),
  to: boundSchema
    .optional()
    .describe('Not included; rounded up to a quarter hour. By default, the end of today.'),
  interval: z.enum(['hour', 'day']).default('day'),
  tz: z.string().max(64).default('UTC').describe('An IANA time zone name.'),
});
export type StatisticsRange = z.infer<typeof statisticsRangeSchema>;

const breakdown = z.array(z.object({ name: z.string(), clicks: z.int() })).meta({ id: 'Breakdown' });

const statisticsSchema = z.object({
  clicks: z.int().describe('People in browsers.'),
  bots: z.int().describe('Crawlers, link previews, prefetches, HEAD requests, and tools such as curl.'),
  series: z.array(z.object({ start: timeSchema, clicks: z.int() })),
  countries: breakdown,
  referrers: breakdown,
  devices: breakdown,
  browsers: breakdown,
  systems: breakdown,
});
export type Statistics = z.infer<typeof statisticsSchema>;

const linkStatisticsSchema = statisticsSchema
  .extend({
    destinations: breakdown.describe('Clicks by the URL that a rule or split chose; else `default`.'),
  })
  .meta({ id: 'LinkStatistics' });
export type LinkStatistics = z.infer<typeof linkStatisticsSchema>;

const accountStatisticsSchema = statisticsSchema
  .extend({
    top_links: z.array(
      z.object({
        code: z.string(),
        domain: z.string(),
        short_url: z.string(),
        long_url: z.string().nullable(),
        title: z.string().nullable(),
        clicks: z.int(),
      }),
    ),
  })
  .meta({ id: 'AccountStatistics' });
export type AccountStatistics = z.infer<typeof accountStatisticsSchema>;

const rangeQueryFields = { ...statisticsRangeSchema.shape, format: z.enum(['json', 'csv']).default('json') };

export const statisticsOperations = {
  getLinkStatistics: {
    method: 'get',
    path: '/links/{code}/stats',
    service: 'shortening',
    access: 'link',
    summary: 'Read the statistics of a link',
    params: oneLink.params,
    query: oneLink.query.extend(rangeQueryFields),
    responses: { 200: linkStatisticsSchema },
    alsoAnswersIn: ['text/csv'],
    problems: ['link_not_found'],
  },
  getAccountStatistics: {
    method: 'get',
    path: '/stats',
    service: 'shortening',
    access: 'account',
    summary: 'Read the statistics of all your links',
    query: z.strictObject(rangeQueryFields),
    responses: { 200: accountStatisticsSchema },
    alsoAnswersIn: ['text/csv'],
  },
} satisfies Operations;
