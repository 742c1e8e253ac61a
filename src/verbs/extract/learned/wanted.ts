// What a schema means to an extractor.
import type { Wanted } from "../../../extractors/extractor.ts";
import type { Scalar } from "../../../extractors/notation.ts";
import { TillerError } from "../../../protocol/errors.ts";
import { pointerTo } from "../../../text/json-pointer.ts";
import { isObject, type JsonObject, mapValues } from "../json.ts";
import type { Shape } from "../schema/shape.ts";
import { withGaps } from "../schema/variants.ts";
import type { CompiledSchema } from "../schema.ts";

const MOST_FIELDS = 60;
const DEEPEST = 6;

const invalid = (message: string): TillerError => new TillerError("invalid_request", `Invalid request: ${message}.`);

export function wantedBy({ shape: root }: CompiledSchema): Wanted {
  let fieldsLeft = MOST_FIELDS;
  const visit = (shape: Shape, name: string, depth: number): Wanted => {
    if (depth > DEEPEST) throw invalid(`schema: an extractor's fields nest ${DEEPEST} deep at most`);
    const { propertyNames, types, choices } = shape;
    if (propertyNames.length > 0)
      return { type: "object", properties: propertyNames.map((key) => [key, visit(shape.at(key), key, depth + 1)]) };
    if (types.has("array") && !shape.isTuple) return { type: "list", name, item: visit(shape.at(0), name, depth + 1) };
    if (types.has("object") || shape.isTuple)
      throw invalid(
        `schema: an extractor needs named fields, so give ${name ? JSON.stringify(name) : "it"} "properties"`,
      );
    if (--fieldsLeft < 0) throw invalid(`schema: an extractor has ${MOST_FIELDS} fields at most`);
    const scalars = choices.filter((choice) => typeof choice !== "object") as Scalar[];
    return { type: "value", name, choices: scalars.length > 0 ? scalars : undefined };
  };
  return visit(root, "", 0);
}

function strayPath(data: unknown, wanted: Wanted, path: string): string | undefined {
  if (data === null) return undefined;
  if (wanted.type === "value") return typeof data === "object" ? path : undefined;
  if (wanted.type === "list" ? !Array.isArray(data) : !isObject(data)) return path;
  const properties = new Map(wanted.type === "object" ? wanted.properties : []);
  for (const [key, child] of Object.entries(data as JsonObject)) {
    const wantedChild = wanted.type === "list" ? wanted.item : properties.get(key);
    const stray = wantedChild ? strayPath(child, wantedChild, pointerTo(path, key)) : pointerTo(path, key);
    if (stray !== undefined) return stray;
  }
}

/** An example may leave out, or give null for, whatever its page lacks. */
export function checkExample(data: unknown, schema: CompiledSchema, field: string): void {
  const [problem] = schema.variant(withGaps).problems(data);
  if (problem) throw invalid(`${field} does not satisfy the schema: ${problem}`);
  const stray = strayPath(data, wantedBy(schema), "");
  if (stray !== undefined) throw invalid(`${field}${stray} is not a field that the schema describes`);
}

/** For data that was asked for by an instruction alone. */
export function schemaOf(...samples: unknown[]): JsonObject {
  const [objects, lists] = [samples.filter(isObject), samples.filter(Array.isArray)];
  if (lists.length > 0) return { type: "array", items: schemaOf(...lists.flat()) };
  if (objects.length === 0) return {};
  const keys: JsonObject = Object.assign({}, ...objects);
  return { type: "object", properties: mapValues(keys, (_, key) => schemaOf(...objects.map((object) => object[key]))) };
}
