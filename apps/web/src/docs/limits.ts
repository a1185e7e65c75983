import { formatNumber } from '../ui/format';
import { resolve, type OpenApi, type Schema } from './openapi';

export function formatBytes(bytes: number): string {
  return bytes < 2 ** 20 ? `${formatNumber(bytes / 2 ** 10)} KiB` : `${formatNumber(bytes / 2 ** 20)} MiB`;
}

/** Every integer is documented as within the safe range, which tells a reader nothing. */
const isBound = (value?: number): value is number =>
  value !== undefined && Math.abs(value) < Number.MAX_SAFE_INTEGER;

function between(least?: number, most?: number): string | undefined {
  if (!isBound(most)) return isBound(least) ? `at least ${formatNumber(least)}` : undefined;
  return isBound(least) ? `${formatNumber(least)} to ${formatNumber(most)}` : `at most ${formatNumber(most)}`;
}

/** A schema's bounds in words, such as "at most 20 items". */
export function limitsOf(given: Schema, document: OpenApi): string[] {
  const schema = resolve(given, document);
  const { minLength = 0, exclusiveMinimum, items } = schema;
  const characters = between(minLength > 1 ? minLength : undefined, schema.maxLength);
  const count = between(schema.minItems, schema.maxItems);
  const limits = [
    exclusiveMinimum !== undefined && `above ${formatNumber(exclusiveMinimum)}`,
    between(schema.minimum, schema.maximum),
    characters && `${characters} characters`,
    count && `${count} items`,
    ...(items ? limitsOf(items, document).map((limit) => `each ${limit}`) : []),
    ...(schema.anyOf ?? schema.oneOf ?? []).flatMap((variant) => limitsOf(variant, document)),
  ];
  return [...new Set(limits.filter((limit) => typeof limit === 'string'))];
}
