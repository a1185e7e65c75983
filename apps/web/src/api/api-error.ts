import type { ProblemCode, ProblemDocument } from '@shorthop/contracts';

export class ApiError extends Error {
  override readonly name = 'ApiError';

  constructor(readonly problem: ProblemDocument) {
    super(problem.detail);
  }
}

export function problemOf(error: unknown): ProblemDocument | undefined {
  return error instanceof ApiError ? error.problem : undefined;
}

export function isProblem(error: unknown, code: ProblemCode): boolean {
  return problemOf(error)?.code === code;
}

export function unreachable(): Error {
  return new Error('Shorthop could not be reached. Check your connection and try again.');
}

/** A proxy in front of Shorthop may answer with a page of its own instead of a problem document. */
export function refusal(status: number, contentType: string | null, body: string): Error {
  return contentType?.startsWith('application/problem+json')
    ? new ApiError(JSON.parse(body) as ProblemDocument)
    : new Error(`The server answered with status ${status}. Try again shortly.`);
}
