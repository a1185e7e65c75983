import { ApiError, type Problem, type ProblemCode } from '@shorthop/client';

export function problemOf(error: unknown): Problem | undefined {
  return error instanceof ApiError ? error.problem : undefined;
}

export function isProblem(error: unknown, code: ProblemCode): boolean {
  return problemOf(error)?.code === code;
}
