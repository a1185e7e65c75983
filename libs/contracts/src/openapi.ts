import { STATUS_CODES } from 'node:http';
import * as z from 'zod';
import {
  createDocument,
  type ZodOpenApiContentObject,
  type ZodOpenApiOperationObject,
  type ZodOpenApiPathsObject,
  type ZodOpenApiResponsesObject,
} from 'zod-openapi';
import { API_PREFIX, DEFAULT_MAX_BODY_BYTES, type Media, type Operation } from './operation';
import { operationsByTopic } from './operations';
import { problemCatalogue, problemSchema, type ProblemCode } from './problems';

const ANY_CALL: ProblemCode[] = [
  'invalid_request',
  'unauthorized',
  'forbidden',
  'rate_limited',
  'unavailable',
];

function contentOf(body: z.ZodType | Media): ZodOpenApiContentObject {
  if (body instanceof z.ZodType) return { 'application/json': { schema: body } };
  return Object.fromEntries(body.media.map((type) => [type, { schema: { type: 'string' } }]));
}

/**
 * Other media types are named beside `content` and not in it. Generators merge everything in `content` into one type,
 * so a CSV there would make each field of the JSON answer unreadable.
 */
function alternativesTo(status: string, media: string[] | undefined): object | undefined {
  if (!media || status !== '200') return undefined;
  return { description: `OK. On request it comes as \`${media.join('`, `')}\`.`, 'x-also-answers-in': media };
}

function answersOf({ responses, alsoAnswersIn }: Operation): ZodOpenApiResponsesObject {
  return Object.fromEntries(
    Object.entries(responses).map(([status, body]) => [
      status,
      {
        description: String(STATUS_CODES[status]),
        ...(body && { content: contentOf(body) }),
        ...alternativesTo(status, alsoAnswersIn),
      },
    ]),
  );
}

function refusalsOf({ problems = [], body, upload }: Operation): ZodOpenApiResponsesObject {
  const codes = [
    ...new Set([
      ...ANY_CALL,
      ...problems,
      ...((body ?? upload) ? (['request_timeout', 'body_too_large'] as const) : []),
    ]),
  ];
  return Object.fromEntries(
    codes.map((code) => {
      const { status } = problemCatalogue[code];
      const sharing = codes.filter((other) => problemCatalogue[other].status === status);
      const description = sharing.map((other) => `\`${other}\``).join(', ');
      return [status, { description, content: { 'application/problem+json': { schema: problemSchema } } }];
    }),
  );
}

function describe(operationId: string, topic: string, operation: Operation): ZodOpenApiOperationObject {
  const { summary, description, access, params, query, headers } = operation;
  const body = operation.body ?? operation.upload;
  return {
    operationId,
    tags: [topic],
    summary,
    description,
    security: access === 'anyone' ? [{}, { bearer: [] }] : [{ bearer: [] }],
    requestParams: {
      ...(params && { path: params }),
      ...(query && { query }),
      ...(headers && { header: headers }),
    },
    requestBody: body && {
      required: !operation.body?.safeParse({}).success,
      content: contentOf(body),
      'x-max-bytes': operation.maxBodyBytes ?? DEFAULT_MAX_BODY_BYTES,
    },
    responses: { ...answersOf(operation), ...refusalsOf(operation) },
  };
}

export interface RateLimitView {
  what: string;
  limit: number;
  window_seconds: number;
}

export function buildOpenApi(publicUrl: string, rateLimits: RateLimitView[] = []): object {
  const paths: ZodOpenApiPathsObject = {};
  for (const [topic, operations] of Object.entries(operationsByTopic)) {
    for (const [name, operation] of Object.entries<Operation>(operations)) {
      paths[operation.path] = {
        ...paths[operation.path],
        [operation.method]: describe(name, topic, operation),
      };
    }
  }
  return createDocument({
    openapi: '3.1.0',
    info: {
      title: 'Shorthop',
      version: '1',
      description: 'Shorten URLs, manage the links, and read their statistics.',
    },
    'x-rate-limits': rateLimits,
    servers: [{ url: publicUrl + API_PREFIX }],
    tags: Object.keys(operationsByTopic).map((name) => ({ name })),
    paths,
    components: {
      securitySchemes: {
        bearer: {
          type: 'http',
          scheme: 'bearer',
          description:
            "An API key, made under Settings in the web app or by `POST /api-keys`; a sign-in's JWT; or a link's management token.",
        },
      },
    },
  });
}
