/** @import { Action, Contract, Field, Schema, Shape } from "./contract.mjs" */
import fs from "node:fs";
import path from "node:path";
import { root } from "../lib/paths.mjs";
import { pascalCase } from "./contract.mjs";

const FOLDER = "sdk/typescript/src/generated";

/** @param {string} name */
const camelCase = (name) => pascalCase(name).replace(/^./, (letter) => letter.toLowerCase());

/** @param {string | undefined} text */
const comment = (text) => (text ? `/** ${text.replaceAll("*/", "*\\/")} */\n` : "");

/** @param {unknown[]} values */
const literals = (values) => values.map((value) => JSON.stringify(value)).join(" | ");

/**
 * @param {Schema} schema
 * @returns {string}
 */
function typeOf({ $ref, anyOf, enum: words, const: word, type, items, additionalProperties }) {
  if ($ref) return $ref;
  if (anyOf) return anyOf.map(typeOf).join(" | ");
  if (words || word) return literals(words ?? [word]);
  if (type === "array") return `(${typeOf(/** @type {Schema} */ (items))})[]`;
  if (type === "object") return `Record<string, ${typeOf(/** @type {Schema} */ (additionalProperties))}>`;
  return type === "integer" ? "number" : String(type ?? "unknown");
}

/** @param {Field} field */
const declare = ({ name, schema, isRequired }) =>
  `${name}${isRequired ? "" : "?"}: ${name === "schema" ? "Schema" : typeOf(schema)}`;

/** @param {Field[]} fields */
const members = (fields) => fields.map((field) => `${comment(field.schema.description)}${declare(field)};\n`).join("");

/** @param {Shape} shape */
const shapeSource = ({ name, fields, isOpen }) =>
  `export interface ${name} {\n${members(fields)}${isOpen ? "[field: string]: unknown;\n" : ""}}\n`;

/** @param {Action} action */
function paramsSource({ name, readOnly, positional, options }) {
  const fields = members([...positional, ...options]);
  if (!fields) return `${name}: ObserveOptions;`;
  return `${name}: ${readOnly ? "" : "ObserveOptions & "}{\n${fields}};`;
}

/** @param {Action} action */
function methodSource({ name, description, result, positional }) {
  const taken = literals(positional.map((field) => field.name));
  const all = `ActionParams["${name}"]`;
  const parameters = [
    ...positional.map((field) => declare({ ...field, name: camelCase(field.name) })),
    `options?: ${taken ? `Omit<${all}, ${taken}>` : all}`,
  ];
  const sent = positional.map(({ name }) => (name === camelCase(name) ? name : `${name}: ${camelCase(name)}`));
  return `${comment(description)}${camelCase(name)}(${parameters}): Promise<${result}> {
    return this.act("${name}", { ${["...options", ...sent]} });
  }\n`;
}

/** @param {import("./contract.mjs").Action[]} actions */
function typesNamedBy(actions) {
  const shapes = JSON.stringify(actions.map(({ positional }) => positional)).matchAll(/"\$ref":"(\w+)"/g);
  return [...new Set([...actions.map(({ result }) => result), ...Array.from(shapes, ([, name]) => name)])];
}

/**
 * @param {Contract} contract
 * @returns {Record<string, string>} sources by path
 */
export function typescriptFiles({ shapes, actions, errorCodes }) {
  const readOnly = actions.filter((action) => action.readOnly);
  const fence = fs.readFileSync(path.join(root, "src/protocol/fence.ts"), "utf8");
  return {
    [`${FOLDER}/fence.ts`]: fence.slice(fence.indexOf("/**")),
    [`${FOLDER}/types.ts`]: `import type { Schema } from "../schema.ts";

      export type ServiceErrorCode = ${literals(errorCodes)};

      ${shapes.map(shapeSource).join("\n")}
      export interface ActionParams {\n${actions.map(paramsSource).join("\n")}\n}

      export interface ActionResults {\n${actions.map(({ name, result }) => `${name}: ${result};`).join("\n")}\n}
    `,
    [`${FOLDER}/actions.ts`]: `import type { ActionParams, ActionResults, ${typesNamedBy(actions)} } from "./types.ts";

      export const READ_ONLY_ACTIONS: readonly string[] = ${JSON.stringify(readOnly.map(({ name }) => name))};

      /** A method for each action. */
      export abstract class Actions {
        abstract act<Name extends keyof ActionParams>(name: Name, params: ActionParams[Name]): Promise<ActionResults[Name]>;

        ${actions.map(methodSource).join("\n")}
      }
    `,
  };
}
