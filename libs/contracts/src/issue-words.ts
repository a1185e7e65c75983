import type { z } from 'zod';

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object, such as {"name": "value"}',
};

function amountOf(origin: string, bound: number | bigint): string {
  const [one, many] =
    origin === 'string'
      ? [' character', ' characters']
      : origin === 'array'
        ? [' entry', ' entries']
        : ['', ''];
  return bound.toLocaleString('en') + (bound === 1 ? one : many);
}

/**
 * Zod's error map: what is wrong with a value, in words that follow its field's name. A message that a schema gives
 * itself comes first.
 */
export function describeIssue(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined
        ? 'is required'
        : `must be ${KINDS[issue.expected] ?? 'of another kind'}`;
    case 'invalid_value':
      return `must be ${new Intl.ListFormat('en', { type: 'disjunction' }).format(issue.values.map(String))}`;
    case 'too_small':
      if (issue.minimum === 1 && ['string', 'array'].includes(issue.origin)) return 'must not be empty';
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${amountOf(issue.origin, issue.minimum)}`;
    case 'too_big':
      return `must be ${issue.inclusive ? 'at most' : 'less than'} ${amountOf(issue.origin, issue.maximum)}`;
    case 'unrecognized_keys':
      return 'is not a known field; remove it or check its spelling';
    default:
      return 'is not in a form that this field takes';
  }
}
