// A webhook's body as a run's variables, in whichever form its sender chose.
import { TillerError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Variables } from "../../protocol/verbs.ts";
import type { Delivery } from "../../runs/submit/delivery.ts";
import { parseJsonBody } from "../json-body.ts";
import { charsetByMark, decodeStrictly, mediaTypeOf } from "./charsets.ts";
import { decodeFields, multipartFields, urlEncodedFields } from "./forms.ts";

const MAX_FIELDS = 10_000;
const JSON_START = /^\s*[{[]/;

interface Field {
  /** `order[lines][0]` is order, lines, 0. The `[]` of a list is an empty key. */
  path: string[];
  value: string;
}

function jsonVariables(text: string): Variables {
  const payload = parseJsonBody(text, { isVariables: true });
  if (typeof payload === "object" && payload !== null) return payload as Variables;
  throw new TillerError("invalid_request", "The payload must be a JSON object or a form.");
}

function pathOf(name: string): string[] {
  const [, first, keys] = /^([^[\]]+)((?:\[[^[\]]*\])+)$/.exec(name) ?? [];
  const path = first && keys ? [first, ...keys.slice(1, -1).split("][")] : [name];
  if (path.length <= LIMITS.jsonDepth) return path;
  throw new TillerError("invalid_request", `A field's name nests deeper than ${LIMITS.jsonDepth} levels. Flatten it.`);
}

function byKey(fields: Field[], depth: number): [string, unknown][] {
  const groups = Map.groupBy(fields, ({ path }) => path[depth] ?? "");
  return Array.from(groups, ([key, group]) => [key, valueAt(group, depth + 1)]);
}

/** What the fields make whose paths agree up to this depth. A name that is repeated makes a list. */
function valueAt(fields: Field[], depth: number): unknown {
  const inner = fields.filter(({ path }) => path.length > depth);
  if (inner.length === 0) return fields.length === 1 ? fields[0]?.value : fields.map(({ value }) => value);
  if (inner.every(({ path }) => path[depth] === "")) return inner.map((field) => valueAt([field], depth + 1));
  const entries = byKey(inner, depth);
  const isList = entries.every(([key], index) => key === String(index));
  return isList ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

/** Slack and GitHub put their JSON in a form's field `payload`. For other senders that is a field like any other. */
function embeddedJson(payload: unknown): Variables {
  try {
    return typeof payload === "string" ? jsonVariables(payload) : {};
  } catch {
    return {};
  }
}

function formVariables(pairs: [string, string][]): Variables {
  if (pairs.length > MAX_FIELDS) throw new TillerError("too_large", `A form may have ${MAX_FIELDS} fields. Send JSON.`);
  const fields = Object.fromEntries(
    byKey(
      pairs.map(([name, value]) => ({ path: pathOf(name), value })),
      0,
    ),
  );
  const { payload, ...others } = fields;
  return { ...fields, ...embeddedJson(payload), ...others } as Variables;
}

export async function readPayload({ headers, body }: Delivery): Promise<Variables> {
  const bytes = new Uint8Array(body);
  const { essence, charset, boundary } = mediaTypeOf(headers.get("content-type"));
  if (essence === "multipart/form-data") {
    return formVariables(decodeFields(await multipartFields(bytes, boundary), charset));
  }
  const marked = charsetByMark(bytes);
  // curl -d labels JSON as a form.
  const isForm =
    essence === "application/x-www-form-urlencoded" && !JSON_START.test(new TextDecoder(marked).decode(bytes));
  if (isForm) return formVariables(decodeFields(urlEncodedFields(bytes), marked ?? charset));
  return jsonVariables(decodeStrictly(bytes, marked ?? charset));
}
