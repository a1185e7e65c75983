import {
  ApiError,
  ConnectionError,
  createClient,
  UnexpectedResponseError,
  type Client,
} from '@shorthop/client';
import { messageOf, OperatorError } from '@shorthop/platform';
import { readSettings } from '../settings/settings';
import { httpFetch } from './http-fetch';

export function notShorthop(): OperatorError {
  return new OperatorError("the answer is not one of Shorthop's. Check SHORTHOP_URL.");
}

export function describeRefusal({ code, message }: ApiError): string {
  const isAboutKey = code === 'unauthorized' || code === 'challenge_required';
  return isAboutKey ? `${message} Set SHORTHOP_API_KEY to a key of your account.` : message;
}

function asOperatorError(error: unknown, origin: string): unknown {
  if (error instanceof ApiError) return new OperatorError(describeRefusal(error));
  if (error instanceof UnexpectedResponseError) {
    return new OperatorError(
      `${origin} answered ${error.status}, but not as Shorthop does. Check SHORTHOP_URL, and any proxy in front of Shorthop.`,
    );
  }
  if (!(error instanceof ConnectionError)) return error;
  const cause = messageOf(error.cause) || String((error.cause as NodeJS.ErrnoException).code);
  return new OperatorError(`cannot reach ${origin} (${cause}). Is it running, and is SHORTHOP_URL right?`);
}

/** Runs `work` with a client for SHORTHOP_URL, and words the client's errors for the terminal. */
export async function withApi<Result>(work: (api: Client) => Promise<Result>): Promise<Result> {
  const { URL: givenUrl, publicUrl, API_KEY } = readSettings(process.env);
  const url = givenUrl ?? publicUrl;
  try {
    return await work(createClient({ url, token: API_KEY, fetch: httpFetch }));
  } catch (error) {
    throw asOperatorError(error, url);
  }
}
