import type { Problem } from './generated/schema';

export type ProblemCode = Problem['code'];

/** Shorthop refused the call. The message says what went wrong and what to do. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly code: ProblemCode;
  readonly status: number;
  /** The field or parameter at fault, such as `rules.0.long_url`. */
  readonly field: string | undefined;

  constructor(
    readonly problem: Problem,
    readonly retryAfterSeconds?: number,
  ) {
    super(problem.detail);
    this.code = problem.code;
    this.status = problem.status;
    this.field = problem.field;
  }
}

/** No whole answer came, so a change may or may not have been made. */
export class ConnectionError extends Error {
  override readonly name = 'ConnectionError';

  constructor(cause: unknown) {
    super('Shorthop could not be reached. Check your connection and try again.', { cause });
  }
}

/** Something other than Shorthop answered, such as a proxy in front of it. */
export class UnexpectedResponseError extends Error {
  override readonly name = 'UnexpectedResponseError';

  constructor(readonly status: number) {
    super(`The answer, with status ${status}, did not come from Shorthop. Check its address and any proxy.`);
  }
}

/** The error for a response that is not a success. */
export async function errorFromResponse(response: Response): Promise<ApiError | UnexpectedResponseError> {
  const problem = (await response.json().catch(() => null)) as Partial<Problem> | null;
  if (typeof problem?.type !== 'string' || !problem.type.startsWith('urn:shorthop:')) {
    return new UnexpectedResponseError(response.status);
  }
  return new ApiError(problem as Problem, Number(response.headers.get('retry-after')) || undefined);
}
