import { DEFAULT_MAX_BODY_BYTES, fieldProblem, type Operation } from '@shorthop/contracts';
import { messageOf } from '@shorthop/platform';
import { raw, type Request, type RequestHandler } from 'express';

/** Reads a JSON body into a Buffer, unparsed. An upload is left to stream. */
export function rawBodyReaders({ body, maxBodyBytes = DEFAULT_MAX_BODY_BYTES }: Operation): RequestHandler[] {
  if (!body) return [];
  const relabel: RequestHandler = (request, _response, next) => {
    // Shortening must read these bytes as we do, or a charset could hide links from the limit.
    request.headers['content-type'] = 'application/json';
    next();
  };
  return [raw({ limit: maxBodyBytes, type: () => true }), relabel];
}

export function bytesOf(request: Request): Buffer {
  return (request.body as Buffer | undefined) ?? Buffer.alloc(0);
}

export function fieldOf(request: Request, name: string): unknown {
  try {
    const body = JSON.parse(new TextDecoder().decode(bytesOf(request)) || '{}') as Record<
      string,
      unknown
    > | null;
    return body?.[name];
  } catch (error) {
    throw fieldProblem('invalid_request', 'body', `is not valid JSON (${messageOf(error)})`);
  }
}
