import { describeIssue, fieldProblem, type Problem } from '@shorthop/contracts';
import type { z } from 'zod';

const MAX_ECHOED_LENGTH = 80;

function problemFor(issue: z.core.$ZodIssue, whole: string): Problem {
  const path = [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
  const field = path.map(String).join('.').slice(0, MAX_ECHOED_LENGTH) || whole;
  const isRepeated = whole === 'query' && issue.code === 'invalid_type' && Array.isArray(issue.input);
  return fieldProblem('invalid_request', field, isRepeated ? 'must be given only once' : issue.message);
}

/** Throws a problem that names the field at fault, or `whole` when the value as such is wrong. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  whole: string,
): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true, error: describeIssue });
  if (result.success) return result.data;
  // A misspelt field also shows as a missing one, and the misspelling is the cause.
  const { issues } = result.error;
  throw problemFor(
    issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as z.core.$ZodIssue),
    whole,
  );
}
