import { own } from "../json.ts";
import type { SchemaGraph, SchemaNode, Subschema } from "./graph.ts";

/** A list with a bound this small is a selection, such as "the top five", and not everything that the page has. */
const LONGEST_SELECTION = 25;

export function isSelection({ maxItems }: SchemaNode): boolean {
  return maxItems !== undefined && maxItems <= LONGEST_SELECTION;
}

/** What a schema may say about one place in the data, over all of its alternatives. */
export class Shape {
  readonly #graph: SchemaGraph;
  readonly #nodes: SchemaNode[];
  readonly #children = new Map<string | number, Shape>();
  readonly #tupleLength: number;
  readonly #choices: Set<unknown>;
  readonly required: Set<string>;
  readonly maxItems: number;
  readonly isSelection: boolean;
  readonly isUnique: boolean;
  readonly types: Set<string>;

  constructor(graph: SchemaGraph, starts: (Subschema | undefined)[] = [graph.root]) {
    const reached = new Set(starts);
    for (const node of reached) {
      if (typeof node !== "object") continue;
      const referred = node.$ref ? graph.definitions[node.$ref] : undefined;
      for (const next of [referred, node.allOf, node.anyOf, node.oneOf].flat()) reached.add(next);
    }
    const nodes = [...reached].filter((node) => typeof node === "object");
    const bounds = nodes.flatMap(({ maxItems }) => maxItems ?? []);
    this.#graph = graph;
    this.#nodes = nodes;
    this.#tupleLength = Math.max(0, ...nodes.map(({ prefixItems }) => prefixItems?.length ?? 0));
    this.#choices = new Set(nodes.flatMap((node) => ("const" in node ? [node.const] : (node.enum ?? []))));
    this.required = new Set(nodes.flatMap(({ required }) => required ?? []));
    this.maxItems = bounds.length > 0 ? Math.max(...bounds) : Number.POSITIVE_INFINITY;
    this.isSelection = nodes.some(isSelection);
    this.isUnique = nodes.some(({ uniqueItems }) => uniqueItems);
    this.types = new Set(nodes.flatMap(({ type }) => type ?? []));
  }

  get allowsNull(): boolean {
    return this.isChoice(null) || this.types.has("null") || this.types.size + this.#choices.size === 0;
  }

  get choices(): unknown[] {
    return [...this.#choices];
  }

  get propertyNames(): string[] {
    return [...new Set(this.#nodes.flatMap(({ properties }) => Object.keys(properties ?? {})))];
  }

  get isTuple(): boolean {
    return this.#tupleLength > 0;
  }

  /** The caller wrote this value, in an enum or a const. */
  isChoice(value: unknown): boolean {
    return this.#choices.has(value);
  }

  /** The shape of a property, or of an item. */
  at(place: string | number): Shape {
    const key = typeof place === "number" ? Math.min(place, this.#tupleLength) : place;
    const select = (node: SchemaNode): Subschema | undefined =>
      typeof key === "number"
        ? (node.prefixItems?.[key] ?? node.items)
        : (own(node.properties, key) ?? node.additionalProperties);
    const child = this.#children.get(key) ?? new Shape(this.#graph, this.#nodes.map(select));
    this.#children.set(key, child);
    return child;
  }
}
