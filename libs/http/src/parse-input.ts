import { fieldProblem, type Problem } from '@shorthop/contracts';
import type { z } from 'zod';

const MAX_ECHOED_LENGTH = 80;

function problemFor(issue: z.core.$ZodIssue, whole: string): Problem {
  const path = issue.path.map(String);
  if (issue.code === 'unrecognized_keys') {
    const field = [...path, ...issue.keys.slice(0, 1)].join('.').slice(0, MAX_ECHOED_LENGTH);
    return fieldProblem('invalid_request', field, 'is not a known field; remove it or check its spelling');
  }
  const isMissing = issue.code === 'invalid_type' && issue.input === undefined;
  return fieldProblem('invalid_request', path.join('.') || whole, isMissing ? 'is required' : issue.message);
}

/** Throws a problem that names the field at fault, or `whole` when the value as such is wrong. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  whole: string,
): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  // A misspelt field also shows as a missing one, and the misspelling is the cause.
  const { issues } = result.error;
  throw problemFor(
    issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as z.core.$ZodIssue),
    whole,
  );
}
