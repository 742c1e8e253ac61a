// A request's fields as a command's options.
import { type Command, Option } from "commander";
import type { Field, Schema } from "./declarations.ts";
import { parseTwo, parseValue, type Values } from "./values.ts";

export const kebabCase = (name: string): string => name.replace(/_|(?=[A-Z])/g, "-").toLowerCase();

/** Objects that are quicker to write another way than as JSON. */
const SHORT_FORMS: Record<string, { hint: string; parse(text: string): unknown }> = {
  viewport: { hint: "WxH", parse: (text) => parseTwo(text, ["width", "height"], "1280x720") },
  geolocation: { hint: "lat,long", parse: (text) => parseTwo(text, ["latitude", "longitude"], "52.5,13.4") },
};

const isWordList = ({ type, items }: Schema): boolean => type === "array" && items?.type === "string";

function hintOf({ name, schema }: Field): string {
  const hint = { string: "text", number: "n", integer: "n" }[schema.type ?? ""] ?? "json|file";
  return SHORT_FORMS[name]?.hint ?? (isWordList(schema) ? "a,b" : hint);
}

export function helpOf({ description, default: usual, enum: words, items }: Schema): string {
  const isWorthSaying = usual !== undefined && usual !== false && typeof usual !== "object";
  return [description, (words ?? items?.enum)?.join(", "), isWorthSaying && `${usual} by default`]
    .filter(Boolean)
    .join("; ");
}

/** One that takes a text or a list of texts is given a text. */
function plainly({ anyOf = [], ...schema }: Schema): Schema {
  const isText = anyOf.length > 0 && anyOf.every((variant) => variant.type === "string" || isWordList(variant));
  return isText ? { ...schema, type: "string" } : schema;
}

function optionOf(given: Field): Option {
  const field = { ...given, schema: plainly(given.schema) };
  const { name, schema } = field;
  const flag = `--${kebabCase(name)}`;
  if (schema.type === "boolean") return new Option(flag, helpOf(schema));
  return new Option(`${flag} <${hintOf(field)}>`, helpOf(schema)).argParser((text, earlier: unknown) => {
    if (SHORT_FORMS[name]) return SHORT_FORMS[name].parse(text);
    if (isWordList(schema))
      return [
        ...((earlier ?? []) as string[]),
        ...text
          .split(",")
          .map((word) => word.trim())
          .filter(Boolean),
      ];
    return parseValue(schema, text, flag);
  });
}

/** Returns a function that gives the fields that were set, by their names in the API. */
export function addFields(command: Command, fields: Field[], heading = "Options:"): () => Values {
  const options = fields.map((field) => {
    const option = optionOf(field).helpGroup(heading);
    command.addOption(option);
    if (option.isBoolean()) command.addOption(new Option(`--no-${option.name()}`).hideHelp());
    return [field.name, option.attributeName()] as const;
  });
  return () =>
    Object.fromEntries(
      options.map(([name, key]) => [name, command.getOptionValue(key)]).filter(([, value]) => value !== undefined),
    );
}

export const repeatable = (text: string, earlier: string[] = []): string[] => [...earlier, text];

/** Every command takes --json and shows examples. */
export function addCommand(program: Command, usage: string, description: string, ...examples: string[]): Command {
  return program
    .command(usage)
    .description(description)
    .option("--json", "Print the API's answer as JSON")
    .addHelpText("after", `\nExamples:\n${examples.map((example) => `  tiller ${example}`).join("\n")}`);
}
