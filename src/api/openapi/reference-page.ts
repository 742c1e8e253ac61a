// The reference page: the OpenAPI document as HTML that needs no script.
import { html } from "hono/html";
import { type Markup, type Page, renderPage } from "../../console/page.ts";
import style from "../../generated/reference-style.txt";
import { ERROR_STATUS } from "../../protocol/errors.ts";
import type { OpenApiDocument, Operation, Parameter } from "./document.ts";
import { COMPONENT_PATH, type JsonSchema } from "./schemas.ts";

type Schemas = Record<string, JsonSchema>;

interface Field {
  name: string;
  required: boolean;
  schema: JsonSchema;
}

const nameOf = ({ $ref = "" }: JsonSchema): string => $ref.replace(COMPONENT_PATH, "");
const variantsOf = (schema: JsonSchema): JsonSchema[] | undefined => schema.oneOf ?? schema.anyOf;
const itemsOf = ({ items }: JsonSchema): JsonSchema => (items ?? {}) as JsonSchema;

function typeText(schema: JsonSchema): string {
  if (schema.$ref) return nameOf(schema);
  const values = schema.enum ?? ("const" in schema ? [schema.const] : undefined);
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.type === "array") return `list of ${typeText(itemsOf(schema))}`;
  return variantsOf(schema)?.map(typeText).join(" | ") ?? schema.format ?? [schema.type ?? "any"].flat().join(" | ");
}

function notesText({ description, minimum, maximum, maxLength, maxItems, default: fallback }: JsonSchema): string {
  const notes = [
    description,
    maximum !== undefined && `${minimum ?? "Up"} to ${maximum}`,
    maxLength && `Up to ${maxLength} characters`,
    maxItems && `Up to ${maxItems} items`,
    fallback !== undefined && `Default ${JSON.stringify(fallback)}`,
  ];
  return notes.filter(Boolean).join(". ");
}

/** Nested fields get dotted names. A shared shape is spelled out where it first appears. */
function fieldsOf(schema: JsonSchema, schemas: Schemas, seen: Set<string>, prefix = ""): Field[] {
  if (schema.$ref) {
    if (seen.has(schema.$ref)) return [];
    return fieldsOf(schemas[nameOf(schema)] ?? {}, schemas, seen.add(schema.$ref), prefix);
  }
  if (schema.type === "array") return fieldsOf(itemsOf(schema), schemas, seen, `${prefix}[]`);
  const own = Object.entries((schema.properties ?? {}) as Schemas).flatMap(([key, field]) => {
    const name = prefix ? `${prefix}.${key}` : key;
    return [
      { name, required: schema.required?.includes(key) ?? false, schema: field },
      ...fieldsOf(field, schemas, seen, name),
    ];
  });
  return [...own, ...(variantsOf(schema) ?? []).flatMap((variant) => fieldsOf(variant, schemas, seen, prefix))];
}

function fieldTable(fields: Field[]): Markup {
  const rows = fields.map(
    ({ name, required, schema }) =>
      html`<tr><td><code>${name}${required ? "" : "?"}</code></td><td>${typeText(schema)}</td><td>${notesText(schema)}</td></tr>`,
  );
  return html`<table>${rows}</table>`;
}

function shape(reference: JsonSchema, schemas: Schemas): Markup {
  const variants = variantsOf(schemas[nameOf(reference)] ?? reference);
  if (!variants) return fieldTable(fieldsOf(reference, schemas, new Set()));
  return html`${variants.map((variant) => {
    const label = (variant.properties?.type as JsonSchema | undefined)?.const ?? typeText(variant);
    return html`<details><summary><code>${label}</code> ${variant.description}</summary>${shape(variant, schemas)}</details>`;
  })}`;
}

function contentSection(title: string, content: Record<string, { schema: JsonSchema }>, schemas: Schemas): Markup[] {
  return Object.entries(content).map(
    ([type, { schema }]) =>
      html`<h3>${title} <small>${type === "*/*" ? "the file's bytes" : type}</small></h3>${shape(schema, schemas)}`,
  );
}

function parameterField({ name, in: place, required, description, schema }: Parameter): Field {
  return {
    name,
    required,
    schema: { ...schema, description: description ? `In the ${place}. ${description}` : `In the ${place}` },
  };
}

function operationEntry(method: string, path: string, operation: Operation, schemas: Schemas): Markup {
  const { operationId, summary, security, parameters, requestBody, responses } = operation;
  const scope = security[0]?.key[0];
  const answers = Object.entries(responses).filter(([status]) => status !== "default");
  return html`<details id="${operationId}">
<summary><b class="${method}">${method.toUpperCase()}</b> <code>${path}</code> <span>${summary}</span></summary>
<p>${scope ? html`Needs the <code>${scope}</code> scope.` : "Needs no API key."}</p>
${operation["x-codeSamples"].map(({ source }) => html`<h3>Example</h3><pre>${source}</pre>`)}
${parameters.length > 0 ? html`<h3>Parameters</h3>${fieldTable(parameters.map(parameterField))}` : ""}
${contentSection("Body", requestBody?.content ?? {}, schemas)}
${answers.map(([status, { content }]) => contentSection(`Answer ${status}`, content, schemas))}
</details>`;
}

function errorSection(schemas: Schemas): Markup {
  const byStatus = Map.groupBy(Object.entries(ERROR_STATUS), ([, status]) => status);
  const rows = [...byStatus].map(
    ([status, codes]) =>
      html`<tr><td>${status}</td><td><code>${codes.map(([code]) => code).join(", ")}</code></td></tr>`,
  );
  return html`<h2>Errors</h2>
<details><summary>The body of every failure</summary>${shape({ $ref: `${COMPONENT_PATH}ErrorAnswer` }, schemas)}</details>
<details><summary>Codes by status</summary><table>${rows}</table></details>`;
}

export function referencePage({ info, tags, paths, components: { schemas } }: OpenApiDocument): Promise<Page> {
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ method, path, operation })),
  );
  const groups = tags.map(({ name }) => {
    const own = operations.filter(({ operation }) => operation.tags[0] === name);
    return html`<h2>${name}</h2>${own.map(({ method, path, operation }) => operationEntry(method, path, operation, schemas))}`;
  });
  const body = html`<main>
<h1>${info.title}</h1>
<p>${info.description}</p>
<nav><a href="/">Console</a> <a href="/openapi.json">OpenAPI document</a></nav>
<p>Send your key as <code>Authorization: Bearer bb_…</code>. MCP clients connect to <code>/mcp</code>. A question mark follows an optional field.</p>
<p>In the examples, <code>$TILLER</code> is the service's address, and the other capitals stand for your key and ids. They work on the <a href="/demo">demo site</a>.</p>
${groups}
${errorSection(schemas)}
</main>`;
  return renderPage({ title: info.title, style, body });
}
