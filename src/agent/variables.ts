// {{name}} in templates. Substitution is one pass, so a value is never read as a template or a placeholder.

import { TillerError } from "../protocol/errors.ts";
import type { Variables } from "../protocol/verbs.ts";
import { findPlaceholders } from "../secrets/placeholders.ts";

/** As a variable's name, it writes two braces that open nothing. */
export const LITERAL_BRACES = '"{{"';

/**
 * Whatever stands in double braces on one line, so that a name which is not understood is refused and never typed. It
 * has no colon, which keeps {{secret:name}} and {{totp:name}} out.
 */
export const VARIABLE = /\{\{\s*("\{\{"|[^{}:\s](?:[^{}:\n]*[^{}:\s])?)\s*\}\}/gu;

export interface Substituted {
  text: string;
  /** Where the values went, as the `literal_ranges` of a typing action. */
  literalRanges: [number, number][];
}

function own(holder: unknown, key: string): unknown {
  return typeof holder === "object" && holder !== null && Object.hasOwn(holder, key)
    ? Reflect.get(holder, key)
    : undefined;
}

/** `[0].v`, `.0.v` and `0["v"]` are all `0.v`. */
export const toDotted = (name: string): string => name.replace(/\[(["']?)([^[\]]+?)\1\]/g, ".$2").replace(/^\./, "");

/** For a name that is more likely a piece of code or of another template language. */
export const bracesAdvice = (name: string): string =>
  /^[\p{L}\p{N}_$.[\] -]+$/u.test(name)
    ? ""
    : ` If it is no variable, write its opening braces as {{${LITERAL_BRACES}}}.`;

/** A variable as text. A dotted name reaches into objects and arrays; null counts as missing. */
export function lookUp(variables: Variables, name: string): string | undefined {
  if (name === LITERAL_BRACES) return "{{";
  const dotted = toDotted(name);
  const value = own(variables, name) ?? own(variables, dotted) ?? dotted.split(".").reduce(own, variables);
  if (value === undefined || value === null) return undefined;
  return typeof value === "string" ? value : JSON.stringify(value);
}

function required(variables: Variables, name: string): string {
  const value = lookUp(variables, name);
  if (value !== undefined) return value;
  throw new TillerError(
    "invalid_request",
    `The variable {{${name}}} has no value. Add "${name}" to variables.${bracesAdvice(name)}`,
  );
}

export function variableNames(template: string): string[] {
  return [...new Set(Array.from(template.matchAll(VARIABLE), ([, name = ""]) => name))].filter(
    (name) => name !== LITERAL_BRACES,
  );
}

/** The values that the template uses, by name. Throws `invalid_request` for a missing one. */
export function usedVariables(template: string, variables: Variables): Record<string, string> {
  return Object.fromEntries(variableNames(template).map((name) => [name, required(variables, name)]));
}

/** The credential placeholders in a text, written in full. */
export function placeholdersIn(text: string): string[] {
  return [...new Set(findPlaceholders(text).map(({ start, end }) => text.slice(start, end)))];
}

/** Throws `invalid_request` for a missing variable. */
export function substitute(template: string, variables: Variables): Substituted {
  const literalRanges: [number, number][] = [];
  let growth = 0;
  const text = template.replace(VARIABLE, (written: string, name: string, at: number) => {
    const value = required(variables, name);
    if (value) literalRanges.push([at + growth, at + growth + value.length]);
    growth += value.length - written.length;
    return value;
  });
  return { text, literalRanges };
}

/**
 * Values in the path, query or fragment are percent-encoded. One before the path chooses the origin and goes in as it
 * is, or with `fixedOrigin` throws `invalid_request`.
 */
export function substituteUrl(template: string, variables: Variables, { fixedOrigin = false } = {}): string {
  return template.trim().replace(VARIABLE, (_: string, name: string, at: number, whole: string) => {
    const value = required(variables, name);
    const before = whole.slice(0, at).replace(/^(?:[a-z][a-z\d+.-]*:)?[/\\\s]*/i, "");
    if (/[/?#]/.test(before)) return encodeURIComponent(value.toWellFormed());
    if (!fixedOrigin) return value;
    throw new TillerError(
      "invalid_request",
      `The variable {{${name}}} could change a URL's origin. Write the origin out, and put variables after its "/".`,
    );
  });
}
