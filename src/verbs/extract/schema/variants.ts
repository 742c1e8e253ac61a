// The forms of a caller's schema that a model is asked to fill.
import { type JsonObject, mapValues } from "../json.ts";
import {
  hasType,
  mapGraph,
  mapSubschemas,
  REF_PREFIX,
  type SchemaGraph,
  type SchemaNode,
  type Subschema,
  without,
} from "./graph.ts";
import { isSelection } from "./shape.ts";
import { isUrlFormat } from "./validator.ts";

const OUTSIDE_LISTS = ["properties", "patternProperties", "additionalProperties", "allOf", "anyOf", "oneOf"];
const ABOUT_THE_WHOLE = ["required", "minProperties", "dependentRequired", "dependentSchemas", "minItems", "contains"];
const CONDITIONS = ["not", "if", "then", "else"];

/** Changes the nodes that are not inside a list. A definition may be used on both sides, so it gets a twin. */
function changeOutsideLists(graph: SchemaGraph, change: (node: SchemaNode) => SchemaNode): SchemaGraph {
  const visit = (node: Subschema): Subschema => {
    if (typeof node === "boolean") return node;
    const copy = mapSubschemas(node, (child, keyword) => (OUTSIDE_LISTS.includes(keyword) ? visit(child) : child));
    return change(copy.$ref ? { ...copy, $ref: `${copy.$ref}_` } : copy);
  };
  const twins = Object.entries(graph.definitions).map(([key, node]) => [`${key}_`, visit(node)]);
  return { root: visit(graph.root), definitions: { ...graph.definitions, ...Object.fromEntries(twins) } };
}

function orNull(node: Subschema): Subschema {
  return { anyOf: [node, { type: "null" }] };
}

/** For one part of a page: anything may be missing, but an item of a list is whole. */
export function forPart(graph: SchemaGraph): SchemaGraph {
  const { root, definitions } = changeOutsideLists(graph, (source) => {
    const node = without(source, [...ABOUT_THE_WHOLE, ...CONDITIONS, "oneOf"]);
    if (node.properties) node.properties = mapValues(node.properties, orNull);
    if (source.oneOf) node.anyOf = [...(node.anyOf ?? []), ...source.oneOf];
    return node;
  });
  const canBeEmpty = typeof root === "object" && (root.type === "object" || root.type === "array");
  return { root: canBeEmpty ? root : orNull(root), definitions };
}

/** For extractors, which give null for whatever they cannot read and every row that they can. */
export function withGaps(graph: SchemaGraph): SchemaGraph {
  return mapGraph(graph, (source) => {
    const node = without(source, [...ABOUT_THE_WHOLE, ...CONDITIONS, "oneOf", "maxItems", "uniqueItems"]);
    if (source.oneOf) node.anyOf = [...(node.anyOf ?? []), ...source.oneOf];
    if (node.type) node.type = [...new Set([node.type, "null"].flat())];
    if ("const" in node) node.enum = [node.const];
    return without(node.enum ? { ...node, enum: [...node.enum, null] } : node, ["const"]);
  });
}

/** For settling what the parts disagree on: long lists are joined by code, so they stay empty here. */
export function forOutline(graph: SchemaGraph): SchemaGraph {
  return changeOutsideLists(graph, (node) =>
    hasType(node, "array") && !isSelection(node) && !node.prefixItems ? { type: node.type, maxItems: 0 } : node,
  );
}

/** Servers take only an object at the root, so anything else is asked for under this key. */
export const WRAPPER_KEY = "data";

function noteFor({ format, pattern }: SchemaNode): string | undefined {
  if (isUrlFormat(format)) return "A link";
  if (format === "date") return "Rewritten as YYYY-MM-DD";
  return pattern && !format ? `Matches ${pattern}` : undefined;
}

function forDecoding(source: SchemaNode): SchemaNode {
  // A server that enforced these would bend the page's text to fit, and could not write a link's token.
  const node = without(source, isUrlFormat(source.format) ? ["pattern", "format"] : ["pattern"]);
  const note = noteFor(source);
  if (note) node.description = source.description ? `${source.description} (${note})` : note;
  // Zod gives every integer these bounds.
  if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
  if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
  return node;
}

export function toModelSchema(graph: SchemaGraph): { jsonSchema: JsonObject; isWrapped: boolean } {
  const { root, definitions } = mapGraph(graph, forDecoding);
  const isWrapped = typeof root === "boolean" || root.type !== "object";
  const top = isWrapped ? { type: "object", properties: { [WRAPPER_KEY]: root }, required: [WRAPPER_KEY] } : root;
  const used = new Set<string>();
  const noteRefs = (node: Subschema): Subschema => {
    if (typeof node === "boolean") return node;
    if (node.$ref) used.add(node.$ref);
    return mapSubschemas(node, noteRefs);
  };
  noteRefs(top);
  const $defs: JsonObject = {};
  for (const key of used) $defs[key.slice(REF_PREFIX.length)] = noteRefs(definitions[key] ?? true);
  return { jsonSchema: used.size > 0 ? { ...top, $defs } : top, isWrapped };
}
