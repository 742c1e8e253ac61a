import manifest from "../../../package.json" with { type: "json" };
import { errorEnvelope } from "../../protocol/errors.ts";
import type { Route } from "../route.ts";
import { exampleCall } from "./example-call.ts";
import { Components, type JsonSchema, querySchema } from "./schemas.ts";

type Content = Record<string, { schema: JsonSchema; example?: object }>;

export interface Parameter {
  name: string;
  in: "path" | "query" | "header";
  required: boolean;
  description?: string;
  schema: JsonSchema;
}

export interface Operation {
  operationId: string;
  summary: string;
  tags: [string];
  /** Empty when no key is needed. */
  security: { key: string[] }[];
  parameters: Parameter[];
  requestBody?: { required: boolean; content: Content };
  "x-codeSamples": { lang: string; source: string }[];
  responses: Record<string, { description: string; headers: object; content: Content }>;
}

export interface OpenApiDocument {
  openapi: string;
  info: { title: string; version: string; description: string };
  servers: { url: string }[];
  tags: { name: string }[];
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, JsonSchema>; securitySchemes: object };
}

const JSON_TYPE = "application/json";
const BYTES: JsonSchema = { type: "string", contentMediaType: "application/octet-stream" };
const FILE_FORM: JsonSchema = { type: "object", properties: { file: BYTES }, required: ["file"] };

const REQUEST_ID = { "x-request-id": { required: true, schema: { type: "string" } } };
const RETRY_AFTER = { "retry-after": { description: "Seconds to wait", schema: { type: "integer" } } };

const IDEMPOTENCY_KEY: Parameter = {
  name: "Idempotency-Key",
  in: "header",
  required: false,
  description: "A repeat with the same key returns the first answer and does nothing again",
  schema: { type: "string", maxLength: 255 },
};

/** Collections that are listed under another's heading. */
const GROUP_OF: Record<string, string> = {
  healthz: "service",
  triggers: "automations",
  credentials: "vault",
  profiles: "vault",
  keys: "account",
  grants: "account",
  usage: "account",
  accounts: "operator",
};

const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
const segmentsOf = ({ path }: Route): string[] => path.split("/").filter((part) => part && part !== "v1");

function groupOf(route: Route): string {
  const [collection = ""] = segmentsOf(route);
  return capitalized(route.scope === "admin" ? "operator" : (GROUP_OF[collection] ?? collection));
}

/** `GET /v1/browsers/:id/observe` gives `getBrowsersByIdObserve`. */
function operationIdOf(route: Route): string {
  const words = segmentsOf(route).flatMap((part) => (part.startsWith(":") ? ["by", part.slice(1)] : part));
  return route.method.toLowerCase() + words.map(capitalized).join("");
}

function parametersOf(route: Route): Parameter[] {
  const inPath = segmentsOf(route)
    .filter((part) => part.startsWith(":"))
    .map((part): Parameter => ({ name: part.slice(1), in: "path", required: true, schema: { type: "string" } }));
  const { properties = {}, required = [] } = route.query ? querySchema(route.query) : {};
  const inQuery = Object.entries(properties as Record<string, JsonSchema>).map(
    ([name, { description, ...schema }]): Parameter => ({
      name,
      in: "query",
      required: required.includes(name),
      description,
      schema,
    }),
  );
  return [...inPath, ...inQuery, ...(route.idempotency ? [IDEMPOTENCY_KEY] : [])];
}

function requestBodyOf({ body, consumes, example }: Route, name: string, inputs: Components): Operation["requestBody"] {
  if (body) {
    return {
      required: !body.safeParse({}).success,
      content: { [JSON_TYPE]: { schema: inputs.refer(body, name), example } },
    };
  }
  if (!consumes) return undefined;
  const isUpload = consumes === "multipart/form-data";
  return {
    required: isUpload,
    content: { [consumes]: { schema: isUpload ? FILE_FORM : { type: "object" }, example } },
  };
}

function operationOf(route: Route, inputs: Components, outputs: Components): Operation {
  const { summary, scope, answer, produces = JSON_TYPE, status = 200 } = route;
  const operationId = operationIdOf(route);
  const name = capitalized(operationId);
  const source = exampleCall(route);
  return {
    operationId,
    summary,
    tags: [groupOf(route)],
    security: scope === "public" ? [] : [{ key: scope === "any" ? [] : [scope] }],
    parameters: parametersOf(route),
    requestBody: requestBodyOf(route, `${name}Request`, inputs),
    "x-codeSamples": source ? [{ lang: "Shell", source }] : [],
    responses: {
      [status]: {
        description: "Success",
        headers: REQUEST_ID,
        content: answer
          ? { [produces]: { schema: outputs.refer(answer, `${name}Answer`) } }
          : { "*/*": { schema: BYTES } },
      },
      ...(route.followUp && {
        200: {
          description: "What was waited for",
          headers: REQUEST_ID,
          content: { [JSON_TYPE]: { schema: outputs.refer(route.followUp.answer, `${name}Result`) } },
        },
      }),
      default: {
        description: "A failure; the message names the cause and what to do next",
        headers: { ...REQUEST_ID, ...RETRY_AFTER },
        content: { [JSON_TYPE]: { schema: outputs.refer(errorEnvelope, "ErrorAnswer") } },
      },
    },
  };
}

export function openApiDocument(routes: readonly Route[]): OpenApiDocument {
  const [inputs, outputs] = [new Components("input"), new Components("output")];
  const paths: OpenApiDocument["paths"] = {};
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, "{$1}");
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(route, inputs, outputs) };
  }
  const groups = [...new Set(routes.map(groupOf))].sort((a, b) => Number(a === "Service") - Number(b === "Service"));
  return {
    openapi: "3.1.0",
    info: { title: "Tiller API", version: manifest.version, description: manifest.description },
    servers: [{ url: "/" }],
    tags: groups.map((name) => ({ name })),
    paths,
    components: {
      schemas: { ...inputs.toJsonSchemas(), ...outputs.toJsonSchemas() },
      securitySchemes: {
        key: {
          type: "http",
          scheme: "bearer",
          description:
            'An API key. Each operation names its scope; a call that reaches a model also needs "inference".',
        },
      },
    },
  };
}
