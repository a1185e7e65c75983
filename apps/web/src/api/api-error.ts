import { ApiError, type Problem, type ProblemCode } from '@shorthop/client';

export function problemOf(error: unknown): Problem | undefined {
  return error instanceof ApiError ? error.problem : undefined;
}

export function isProblem(error: unknown, code: ProblemCode): boolean {
  return problemOf(error)?.code === code;
}

/** For a call that removes something: if another tab or an earlier try has done so, the call has had its effect. */
export function unlessGone(error: unknown): void {
  if (!isProblem(error, 'not_found')) throw error;
}
