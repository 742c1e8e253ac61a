import { TillerError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";

function isNestedTooDeep(value: unknown, levelsLeft: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levelsLeft === 0 || Object.values(value).some((child) => isNestedTooDeep(child, levelsLeft - 1));
}

/** An id such as 820982911946154508 is more than a number holds, and rounded it names another record. */
function keepDigits(_: string, value: unknown, context?: { source?: string }): unknown {
  return typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(context?.source ?? "")
    ? context?.source
    : value;
}

/** Only in variables, which are used as text. A schema's bounds have to stay numbers. */
function withExactVariables(value: unknown, exact: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  for (const [key, child] of Object.entries(value)) {
    const exactChild: unknown = Reflect.get(exact as object, key);
    if (key === "variables" || key === "inputs") Reflect.set(value, key, exactChild);
    else if (key !== "schema") withExactVariables(child, exactChild);
  }
  return value;
}

/** Reads a body as JSON whatever its Content-Type says. An empty one is `{}`. */
export function parseJsonBody(body: ArrayBuffer | string, { isVariables = false } = {}): unknown {
  const text = typeof body === "string" ? body : new TextDecoder().decode(body);
  let value: unknown;
  try {
    value = JSON.parse(text.trim() || "{}");
  } catch (error) {
    // The parser's own message quotes the body, which may hold a password.
    const position = /line \d+ column \d+/.exec(String(error))?.[0];
    throw new TillerError("invalid_request", `The body is not valid JSON${position ? ` at ${position}` : ""}.`);
  }
  if (isNestedTooDeep(value, LIMITS.jsonDepth)) {
    throw new TillerError(
      "invalid_request",
      `The body's nesting is deeper than ${LIMITS.jsonDepth} levels. Flatten it.`,
    );
  }
  if (!/\d{16}/.test(text)) return value;
  const exact: unknown = JSON.parse(text, keepDigits);
  return isVariables ? exact : withExactVariables(value, exact);
}
