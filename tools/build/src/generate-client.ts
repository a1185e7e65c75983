import { createHash } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { buildOpenApi } from '@shorthop/contracts/openapi';
import type { OpenAPI3 } from 'openapi-typescript';

// Writes the generated half of @shorthop/client from the OpenAPI document: its types, and the route of each call.

const FOLDER = 'libs/client/src/generated';

interface Operation {
  operationId: string;
  parameters?: { name: string }[];
  requestBody?: { content: Record<string, unknown> };
  responses: Record<string, { content?: Record<string, unknown> }>;
}

const document = buildOpenApi('http://localhost') as { paths: Record<string, Record<string, Operation>> };

function routeOf(
  method: string,
  path: string,
  { parameters = [], requestBody, responses }: Operation,
): object {
  const [success] = Object.values(responses);
  return {
    method: method.toUpperCase(),
    path,
    sends: Object.keys(requestBody?.content ?? {})[0],
    answers: Object.keys(success?.content ?? {})[0],
    takesIdempotencyKey: parameters.some(({ name }) => name === 'idempotency-key'),
  };
}

const routes = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => [
    operation.operationId,
    routeOf(method, path, operation),
  ]),
);

const inputs = JSON.stringify([document, await readFile(import.meta.filename, 'utf8')]);
const heading = `// Made by \`npm run generate\` from inputs ${createHash('sha256').update(inputs).digest('hex')}.\n`;
const written = await readFile(`${FOLDER}/routes.ts`, 'utf8').catch(() => '');

if (!written.startsWith(heading)) {
  // Loading the generator takes longer than all the rest.
  const { default: openapiTS, astToString } = await import('openapi-typescript');
  const types = await openapiTS(document as unknown as OpenAPI3, {
    defaultNonNullable: false,
    rootTypes: true,
    rootTypesNoSchemaPrefix: true,
    silent: true,
  });
  await mkdir(FOLDER, { recursive: true });
  await writeFile(`${FOLDER}/schema.ts`, heading + astToString(types));
  await writeFile(
    `${FOLDER}/routes.ts`,
    `${heading}export const routes = ${JSON.stringify(Object.fromEntries(routes), null, 2)};\n`,
  );
}
