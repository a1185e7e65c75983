import type { ImportResult, operations, Problem } from './generated/schema';

export type OperationName = keyof operations;

type Present<Part> = [NonNullable<Part>] extends [never] ? unknown : NonNullable<Part>;
type Json<Body> = { content: { 'application/json': Body } };
type Upload = string | Blob | Uint8Array | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;

type BodyParam<Operation> = Operation extends { requestBody?: never }
  ? unknown
  : Operation extends { requestBody: Json<infer Body> }
    ? { body: Body }
    : Operation extends { requestBody?: Json<infer Body> }
      ? { body?: Body }
      : { body: Upload };

/** A call's path and query parameters side by side, and its `body`. */
export type RawParams<Name extends OperationName> = object &
  Present<operations[Name]['parameters']['path']> &
  Present<operations[Name]['parameters']['query']> &
  BodyParam<operations[Name]>;

type Success<Responses> = Responses[keyof Responses & (200 | 201 | 202 | 204 | 303)];
type BodyOf<Reply> =
  Reply extends Json<infer Body> ? Body : Reply extends { content: object } ? Response : undefined;

/** Parsed JSON; the `Response` for a file; or undefined for an answer without a body. */
export type Answer<Name extends OperationName> = BodyOf<Success<operations[Name]['responses']>>;

/** As `RawParams`, without those that would make the answer something other than `Answer`. */
export type Params<Name extends OperationName> = RawParams<Name> &
  (Answer<Name> extends Response ? unknown : { format?: 'json'; fields?: never });

/** The calls that answer page by page. */
export type ListName = {
  [Name in OperationName]: Answer<Name> extends { next_cursor: string | null } ? Name : never;
}[OperationName];

type ElementOf<List> = List extends (infer Element)[] ? Element : never;
export type Item<Name extends ListName> = ElementOf<Answer<Name>[keyof Answer<Name>]>;

/** A line of the answer to an import that accepts `application/x-ndjson`. The last is a result or an error. */
export type ImportEvent =
  { progress: { done: number; total: number } } | { result: ImportResult } | { error: Problem };
