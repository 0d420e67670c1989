// GitHub's published OpenAPI description decides which requests exist, and what they and their replies may hold.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';

const file = createRequire(import.meta.url).resolve('@octokit/openapi/generated/api.github.com.json');
const description = JSON.parse(readFileSync(file, 'utf8'));

const follow = (node: any) =>
  node?.$ref ? node.$ref.split('/').reduce((parent: any, key: string) => parent[key] ?? parent, description) : node;

export interface Operation {
  id: string;
  method: string;
  pattern: RegExp;
  spec: any;
}

/** Fixed segments come before placeholders, so that `issues/comments` is not taken for an issue's number. */
const operations: Operation[] = Object.keys(description.paths)
  .sort()
  .flatMap((route) => {
    const source = route.replace(/\{([\w-]+)\}/g, (_, name) => `(?<${name.replaceAll('-', '_')}>[^/]+)`);
    return Object.entries<any>(description.paths[route]).map(([method, spec]) => ({
      id: spec.operationId,
      method: method.toUpperCase(),
      pattern: new RegExp(`^${source}$`),
      spec,
    }));
  });

export const findOperation = (method: string, path: string) =>
  operations.find((operation) => operation.method === method && operation.pattern.test(path));

/** OpenAPI's dialect as JSON Schema, with each named schema compiled once. */
function toJsonSchema(node: any): any {
  if (Array.isArray(node)) return node.map(toJsonSchema);
  if (typeof node !== 'object' || node === null) return node;
  if (typeof node.$ref === 'string') {
    const name = node.$ref.split('/').at(-1);
    if (!added.has(name)) ajv.addSchema(toJsonSchema((added.add(name), follow(node))), name);
    return { $ref: name };
  }
  const kept = Object.entries(node).filter(([key]) => !['nullable', 'example', 'examples', 'default'].includes(key));
  const schema = Object.fromEntries(kept.map(([key, value]) => [key, toJsonSchema(value)]));
  return node.nullable === true ? { anyOf: [{ type: 'null' }, schema] } : schema;
}

const added = new Set<string>();
const ajv = new Ajv({ strict: false, logger: false, validateSchema: false, inlineRefs: false, code: { optimize: 0 } });
addFormats.default(ajv);
const validators = new WeakMap<object, ReturnType<Ajv['compile']>>();

function faultIn(schema: any, value: unknown): string | undefined {
  if (!validators.has(schema)) validators.set(schema, ajv.compile(toJsonSchema(schema)));
  const validate = validators.get(schema)!;
  return validate(value) ? undefined : ajv.errorsText(validate.errors);
}

const jsonSchemaOf = (part: any) => follow(part)?.content?.['application/json']?.schema;

/** The path and query parameters, with numbers and booleans read as the description types them. */
export function readParameters({ pattern, spec }: Operation, path: string, query: URLSearchParams) {
  const declared = new Map<string, any>((spec.parameters ?? []).map(follow).map((one: any) => [one.name, one]));
  const inPath = Object.entries(pattern.exec(path)!.groups ?? {}).map(([name, raw]) => [name, decodeURIComponent(raw)]);
  const values: Record<string, any> = {};
  const faults: string[] = [];
  for (const [name, text] of [...inPath, ...query]) {
    const schema = declared.get(name)?.schema;
    const type = follow(schema)?.type;
    values[name] = type === 'integer' ? Number(text) : type === 'boolean' ? text === 'true' : text;
    const fault = schema ? faultIn(schema, values[name]) : 'is not a parameter';
    if (fault) faults.push(`${name}: ${fault}`);
  }
  return { values, fault: faults[0] };
}

export function faultInRequest({ spec }: Operation, body: any): string | undefined {
  const schema = jsonSchemaOf(spec.requestBody);
  if (body === undefined) return spec.requestBody?.required ? 'the body is missing' : undefined;
  if (!schema) return 'it takes no body';
  // GitHub ignores a misspelt field, which would hide the mistake.
  const known = follow(schema).properties;
  const unknown = known && Object.keys(body).find((key) => !(key in known));
  return unknown ? `${unknown} is not a field` : faultIn(schema, body);
}

const BLANKS = {
  'date-time': '2020-01-01T00:00:00Z',
  uri: 'https://example.com/',
  email: 'someone@example.com',
  string: '',
  integer: 0,
  number: 0,
  boolean: false,
  array: [],
};

/** Adds the required fields that a route leaves out, so that it need state only those that matter. */
function complete(reference: any, value: any): any {
  const schema = follow(reference);
  if (value === null || (value === undefined && schema.nullable)) return null;
  if (schema.allOf) return schema.allOf.reduce((so: any, part: any) => complete(part, so), value);
  const choices: any[] | undefined = schema.anyOf ?? schema.oneOf;
  if (choices && !schema.properties) {
    const fitting = choices.find((choice) => !faultIn(choice, complete(choice, value)));
    return complete(fitting ?? choices[0], value);
  }
  if (Array.isArray(value)) return value.map((item) => complete(schema.items ?? {}, item));
  if (schema.type !== 'object' && !schema.properties) {
    return value ?? schema.enum?.[0] ?? (BLANKS as any)[schema.format] ?? (BLANKS as any)[schema.type];
  }
  if (typeof value !== 'object' && value !== undefined) return value;
  const wanted = Object.entries<any>(schema.properties ?? {}).filter(
    ([key]) => value?.[key] !== undefined || schema.required?.includes(key),
  );
  return { ...value, ...Object.fromEntries(wanted.map(([key, part]) => [key, complete(part, value?.[key])])) };
}

/** A successful reply in full, and what is wrong with it. */
export function completeReply({ spec }: Operation, status: number, partial: unknown) {
  if (!spec.responses[status]) return { body: partial, fault: `status ${status} is not described` };
  const schema = jsonSchemaOf(spec.responses[status]);
  const body = schema && complete(schema, partial);
  return { body, fault: schema && faultIn(schema, body) };
}
