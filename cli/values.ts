// From what was typed to what the API takes.
import fs from "node:fs";
import type { Schema } from "./declarations.ts";
import { usageError } from "./exit-codes.ts";

export type Values = Record<string, unknown>;

/** `-` is standard input. */
export function readFile(file: string): Buffer {
  try {
    return fs.readFileSync(file === "-" ? 0 : file);
  } catch (error) {
    throw usageError(`Could not read ${file}: ${(error as Error).message}`);
  }
}

/** PowerShell saves UTF-16, and Notepad a byte-order mark. */
export function readText(file: string): string {
  const bytes = readFile(file);
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}

export function parseJson(text: string, source: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw usageError(`${source} is not JSON: ${(error as Error).message}`);
  }
}

/** JSON itself, or the name of a file that holds it. */
export function jsonOrFile(text: string, source: string): unknown {
  return /^\s*[[{]/.test(text) ? parseJson(text, source) : parseJson(readText(text), text);
}

/** `name=text`, or `name:=JSON` for a list, an object or a number. */
export function parsePair(pair: string): [string, unknown] {
  const [, name = "", isJson, value = ""] = /^([^=]*?)(:)?=(.*)$/s.exec(pair) ?? [];
  if (!name.trim()) throw usageError("Write each value as name=value, in quotes if it has spaces.");
  return [name.trim(), isJson ? parseJson(value, `The value of ${name}`) : value];
}

export function parsePairs(pairs: string[] = []): Values {
  const values = new Map<string, unknown>();
  for (const [name, value] of pairs.map(parsePair)) {
    if (values.has(name)) throw usageError(`${name} is given twice. A list is written ${name}:='["a", "b"]'.`);
    values.set(name, value);
  }
  return Object.fromEntries(values);
}

export function parseValue({ type }: Schema, text: string, source: string): unknown {
  if (type === "string") return text;
  if (type === "boolean") {
    if (!/^(true|false|yes|no|on|off)$/i.test(text.trim())) throw usageError(`${source} is true or false.`);
    return /^(true|yes|on)$/i.test(text.trim());
  }
  if (type !== "number" && type !== "integer") return jsonOrFile(text, source);
  if (!text.trim() || !Number.isFinite(Number(text))) throw usageError(`${source} needs a number, not "${text}".`);
  return Number(text);
}

/** Two numbers, as in 1280x720 or 52.5,13.4. */
export function parseTwo(text: string, names: [string, string], example: string): Values {
  const parts = text.split(/[x,]/i);
  if (parts.length !== 2) throw usageError(`Write ${names.join(" and ")} as in ${example}.`);
  return Object.fromEntries(names.map((name, at) => [name, parseValue({ type: "number" }, parts[at] ?? "", name)]));
}
