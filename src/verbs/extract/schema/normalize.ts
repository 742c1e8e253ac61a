// Reads a caller's schema, in draft 4 to 2020-12 or OpenAPI's dialect, into a SchemaGraph.
import { z } from "zod";
import { choice } from "../../../protocol/input.ts";
import { pointerTo } from "../../../text/json-pointer.ts";
import { isObject, type JsonObject, own } from "../json.ts";
import {
  HOLDS_LIST,
  HOLDS_MAP,
  HOLDS_ONE,
  IN_PLACE,
  mapSubschemas,
  REF_PREFIX,
  type SchemaGraph,
  type SchemaNode,
  type Subschema,
} from "./graph.ts";

/** A reference copies its target, so the graph can outgrow the text. */
const MAX_NODES = 20_000;
/** How many subschemas may apply to one value, and through how long a chain. */
const MAX_IN_PLACE = 5000;
const MAX_CHAIN = 64;

export class SchemaFault extends Error {
  readonly pointer: string;

  constructor(pointer: string, message: string) {
    super(message);
    this.pointer = pointer;
  }
}

const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"] as const;
const names = z.array(z.string());
const each = (keywords: string[], check: z.ZodType): [string, z.ZodType][] => keywords.map((name) => [name, check]);

const KEYWORDS = new Map<string, z.ZodType>([
  ["type", z.union([choice(TYPES), z.array(choice(TYPES)).min(1)], { error: `expected one of ${TYPES.join(", ")}` })],
  ["enum", z.array(z.unknown()).min(1)],
  ["required", names],
  ["dependentRequired", z.record(z.string(), names)],
  ["multipleOf", z.number().positive()],
  ["uniqueItems", z.boolean()],
  ...each(["$ref", "description", "format", "pattern"], z.string()),
  ...each(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"], z.number()),
  ...each(["minLength", "maxLength", "minItems", "maxItems", "minContains", "maxContains"], z.int().min(0)),
  ...each(["minProperties", "maxProperties"], z.int().min(0)),
  ...each(["const", ...HOLDS_ONE], z.unknown()),
  ...each(HOLDS_LIST, z.array(z.unknown())),
  ...each(HOLDS_MAP, z.custom(isObject, "expected an object of schemas")),
]);

/** Respells what older drafts said differently. */
function modernize(source: JsonObject): JsonObject {
  const node: JsonObject = { ...source, $ref: source.$ref ?? source.$dynamicRef ?? source.$recursiveRef };
  if (Array.isArray(node.items)) Object.assign(node, { prefixItems: node.items, items: node.additionalItems });
  for (const [flag, bound] of Object.entries({ exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" })) {
    if (typeof node[flag] === "boolean") node[flag] = node[flag] ? node[bound] : undefined;
  }
  if (isObject(node.dependencies)) {
    const entries = Object.entries(node.dependencies);
    node.dependentRequired = Object.fromEntries(entries.filter(([, value]) => Array.isArray(value)));
    node.dependentSchemas = Object.fromEntries(entries.filter(([, value]) => !Array.isArray(value)));
  }
  return node;
}

function knownKeywords(source: JsonObject, pointer: string): SchemaNode {
  const node: SchemaNode = {};
  for (const [keyword, value] of Object.entries(modernize(source))) {
    const checked = value === undefined ? undefined : KEYWORDS.get(keyword)?.safeParse(value);
    if (checked?.error) throw new SchemaFault(pointerTo(pointer, keyword), checked.error.issues[0]?.message ?? "");
    if (checked) node[keyword] = checked.data;
  }
  return node;
}

/** The subschemas that a reference can name by $id or $anchor. */
function indexNames(value: unknown, index = new Map<string, unknown>()): Map<string, unknown> {
  if (typeof value !== "object" || value === null) return index;
  const { $id, id, $anchor, $dynamicAnchor } = value as JsonObject;
  for (const name of [$id, id]) if (typeof name === "string") index.set(name.replace(/#$/, ""), value);
  for (const name of [$anchor, $dynamicAnchor]) if (typeof name === "string") index.set(`#${name}`, value);
  for (const child of Object.values(value)) indexNames(child, index);
  return index;
}

function resolve(ref: string, named: Map<string, unknown>): unknown {
  const [base = "", fragment = ""] = ref.split("#");
  if (fragment && !fragment.startsWith("/")) return named.get(`#${fragment}`);
  let target = named.get(base);
  for (const step of fragment.split("/").slice(1)) {
    const decoded = new URLSearchParams(`key=${step.replace(/[+&]/g, encodeURIComponent)}`).get("key") ?? "";
    const key = decoded.replaceAll("~1", "/").replaceAll("~0", "~");
    target = typeof target === "object" && target !== null ? own(target as JsonObject, key) : undefined;
  }
  return target;
}

/** Refuses references that would loop, or multiply, while still looking at the same value. */
function checkExpansion({ definitions }: SchemaGraph, nodes: SchemaNode[]): void {
  const measured = new Map<SchemaNode, { size: number; chain: number }>();
  const measure = (node: Subschema | undefined, path: SchemaNode[]): { size: number; chain: number } => {
    if (typeof node !== "object") return { size: 1, chain: 0 };
    if (path.includes(node)) {
      throw new SchemaFault("", "a $ref leads back to itself; recursion must pass through properties or items");
    }
    const known = measured.get(node);
    const total = known ?? { size: 1, chain: 1 };
    const add = (child: Subschema | undefined): void => {
      const { size, chain } = measure(child, [...path, node]);
      total.size += size;
      total.chain = Math.max(total.chain, chain + 1);
    };
    if (!known && path.length < MAX_CHAIN) {
      if (node.$ref) add(definitions[node.$ref]);
      mapSubschemas(node, (child, keyword) => {
        if (IN_PLACE.includes(keyword)) add(child);
        return child;
      });
    }
    if (total.size > MAX_IN_PLACE || path.length + total.chain > MAX_CHAIN) {
      throw new SchemaFault("", "its references and combinations expand too far; simplify it");
    }
    measured.set(node, total);
    return total;
  };
  for (const node of nodes) measure(node, []);
}

export function normalize(schema: JsonObject): SchemaGraph {
  const named = indexNames(schema).set("", schema);
  const targets = new Map<unknown, { key: string; ref: string }>();
  const nodes: SchemaNode[] = [];

  const keyOf = (ref: string, pointer: string): string => {
    const target = resolve(ref, named);
    if (target === undefined) {
      throw new SchemaFault(`${pointer}/$ref`, "it names nothing in this schema, and other documents are not fetched");
    }
    // The name stays readable, since a model sees it.
    const key = `${REF_PREFIX}${/[A-Za-z]*$/.exec(ref.slice(-40))?.[0]}${targets.size}`;
    if (!targets.has(target)) targets.set(target, { key, ref });
    return targets.get(target)?.key ?? key;
  };

  const read = (source: unknown, pointer: string): Subschema => {
    if (typeof source === "boolean") return source;
    if (!isObject(source)) throw new SchemaFault(pointer, 'expected a schema, such as {"type": "string"}');
    const node = mapSubschemas(knownKeywords(source, pointer), (child, keyword, key) =>
      read(child, key === undefined ? pointerTo(pointer, keyword) : pointerTo(pointerTo(pointer, keyword), key)),
    );
    if (node.$ref !== undefined) node.$ref = keyOf(node.$ref, pointer);
    if (nodes.push(node) > MAX_NODES) throw new SchemaFault("", "it has too many subschemas; simplify it");
    return source.nullable === true ? { anyOf: [node, { type: "null" }] } : node;
  };

  const graph: SchemaGraph = { root: read(schema, ""), definitions: {} };
  // Reading one target may add more, which this loop then reaches.
  for (const [target, { key, ref }] of targets) graph.definitions[key] = read(target, ref.replace(/^#/, ""));
  checkExpansion(graph, nodes);
  return graph;
}
