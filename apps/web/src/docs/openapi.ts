/** The parts of an OpenAPI 3.1 document that the reference shows. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
}

export interface Body {
  description?: string;
  content?: Record<string, { schema?: Schema }>;
}

interface Operation {
  operationId: string;
  summary: string;
  description?: string;
  tags?: string[];
  /** Alternatives; an empty one lets anyone in. */
  security?: object[];
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema?: Schema }[];
  requestBody?: Body & { 'x-max-bytes'?: number };
  responses: Record<string, Body>;
}

export interface OpenApi {
  info: { description?: string };
  'x-rate-limits'?: { what: string; limit: number; window_seconds: number }[];
  paths: Record<string, Record<string, Operation>>;
  components?: { schemas?: Record<string, Schema>; securitySchemes?: { bearer?: { description?: string } } };
}

export type Call = Operation & { method: string; path: string };

export function callsByTopic({ paths }: OpenApi): Map<string, Call[]> {
  const topics = new Map<string, Call[]>();
  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, operation] of Object.entries(methods)) {
      const topic = operation.tags?.[0] ?? 'Other';
      topics.set(topic, [...(topics.get(topic) ?? []), { ...operation, method: method.toUpperCase(), path }]);
    }
  }
  return topics;
}

const nameOf = (reference: string): string => reference.slice(reference.lastIndexOf('/') + 1);

export function resolve(schema: Schema, document: OpenApi): Schema {
  return schema.$ref ? { ...document.components?.schemas?.[nameOf(schema.$ref)], ...schema } : schema;
}

export function typeOf(schema: Schema): string {
  if (schema.$ref) return nameOf(schema.$ref);
  const variants = schema.anyOf ?? schema.oneOf;
  if (variants) return [...new Set(variants.map(typeOf))].join(' | ');
  const values = schema.enum ?? ('const' in schema ? [schema.const] : undefined);
  if (values) return values.map((value) => JSON.stringify(value)).join(' | ');
  const nameFor = (type: string): string => {
    if (type === 'array') return `list of ${typeOf(schema.items ?? {})}`;
    return type === 'string' ? (schema.format ?? type) : type;
  };
  return [schema.type ?? 'any'].flat().map(nameFor).join(' | ');
}

export interface Property {
  name: string;
  note?: string;
  schema: Schema;
}

/** The fields of an object, looking through references, lists and alternatives. */
export function propertiesOf(given: Schema, document: OpenApi): Property[] {
  const { properties, required = [], items, anyOf, oneOf } = resolve(given, document);
  if (items) return propertiesOf(items, document);
  if (!properties) {
    const variants = (anyOf ?? oneOf ?? [])
      .map((variant) => propertiesOf(variant, document))
      .filter((fields) => fields.length > 0);
    if (variants.length === 1) return variants.flat();
    return variants.flatMap((fields, index) =>
      fields.map((field) => ({ ...field, note: index === 0 ? 'either this' : 'or this' })),
    );
  }
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    schema,
    note: required.includes(name) ? undefined : 'optional',
  }));
}
