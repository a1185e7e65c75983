import type { ServerResponse } from 'node:http';
import { fieldProblem, Problem } from '@shorthop/contracts';
import { log, UnavailableError } from '@shorthop/platform';
import type { ErrorRequestHandler } from 'express';

/** What Express throws at a bad request. */
interface RequestError extends Error {
  status: number;
}

function isRequestError(error: unknown): error is RequestError {
  const status = (error as Partial<RequestError> | undefined)?.status;
  return status !== undefined && status >= 400 && status < 500;
}

function fromRequestError(error: RequestError): Problem {
  if (error.name === 'URIError')
    return fieldProblem('invalid_request', 'path', 'has broken percent-encoding');
  return new Problem('invalid_request', error.message);
}

/** What a caller is told of an error. An unexpected one is logged here, and its details are not revealed. */
export function toProblem(error: unknown, requestId?: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof UnavailableError) {
    return new Problem(
      'unavailable',
      `Shorthop cannot use ${error.dependency} right now. Try again shortly.`,
      {
        retryAfterSeconds: 2,
      },
    );
  }
  if (isRequestError(error)) return fromRequestError(error);
  log.error({ err: error, request_id: requestId }, 'unexpected error');
  return new Problem(
    'internal_error',
    'Something broke on our side. Give the operator the X-Request-Id header.',
  );
}

export function sendProblem(response: ServerResponse, problem: Problem): void {
  const document = problem.toDocument();
  const { retryAfterSeconds } = problem.extras;
  response.statusCode = document.status;
  response.setHeader('Content-Type', 'application/problem+json; charset=utf-8');
  response.setHeader('Cache-Control', 'no-store');
  if (retryAfterSeconds !== undefined) response.setHeader('Retry-After', retryAfterSeconds);
  if (document.status === 401) response.setHeader('WWW-Authenticate', 'Bearer');
  // The sender has stalled, so waiting for the rest of its body would hold the connection for nothing.
  if (document.status === 408) response.setHeader('Connection', 'close');
  response.end(JSON.stringify(document));
}

// eslint-disable-next-line @typescript-eslint/no-unused-vars -- Express knows an error handler by its four parameters
export const answerWithProblem: ErrorRequestHandler = (error, _request, response, _next) => {
  if (response.destroyed) return;
  const problem = toProblem(error, response.getHeader('x-request-id'));
  // Cutting the connection is the only way left to tell the client that a download is incomplete.
  if (response.headersSent) response.destroy();
  else sendProblem(response, problem);
};
