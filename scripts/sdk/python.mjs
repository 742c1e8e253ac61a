/** @import { Action, Contract, Field, Schema, Shape } from "./contract.mjs" */
import { pascalCase } from "./contract.mjs";

const FOLDER = "sdk/python/src/tiller";
const KEYWORDS = ["as", "for", "from", "if", "in", "while"];

/** @type {Record<string, string>} */
const SCALARS = { string: "str", integer: "int", number: "float", boolean: "bool", null: "None" };

/** TypedDicts with different optional keys do not stand in for each other, yet an answer's steps are valid input. */
const REPLAYABLE_STEP = "StepInput | Candidate | ActAnswerStep";

/** The verbs take these as keywords, in snake_case, after the parameters that their methods name. */
const VERB_REQUESTS = ["ObserveRequest", "ActRequest", "ExtractRequest", "ExtractOnceRequest"];
const VERB_PARAMETERS = ["instruction", "schema"];

/** Keywords are spelled as in BrowserOptions on both faces, `from` is no keyword, and `Extraction` is generic. */
const UNUSED = ["SessionOptions", "UsageQuery", "ExtractAnswer"];

/** @param {unknown[]} values */
const listed = (values) => values.map((value) => JSON.stringify(value)).join(", ");

/**
 * @param {Schema} schema
 * @param {(name: string) => string} [refer]
 * @returns {string}
 */
function typeOf({ $ref, anyOf, enum: words, const: word, type, items, additionalProperties }, refer = String) {
  const inner = (/** @type {unknown} */ part) => typeOf(/** @type {Schema} */ (part), refer);
  if ($ref) return refer($ref);
  if (anyOf) return anyOf.map(inner).join(" | ");
  if (words || word) return `Literal[${listed(words ?? [word])}]`;
  if (type === "array") return inner(items) === "StepInput" ? `Sequence[${REPLAYABLE_STEP}]` : `list[${inner(items)}]`;
  if (type === "object") return `dict[str, ${inner(additionalProperties)}]`;
  return SCALARS[String(type)] ?? "Any";
}

/**
 * @param {string} name
 * @param {Field[]} fields
 * @param {{ base?: string, refer?: (name: string) => string }} [options]
 */
function typedDict(name, fields, { base = "TypedDict", refer } = {}) {
  const annotate = (/** @type {Field} */ field) => {
    const type = field.name === "schema" ? "Mapping[str, Any] | type[Any]" : typeOf(field.schema, refer);
    return field.isRequired ? type : `NotRequired[${type}]`;
  };
  if (fields.some((field) => KEYWORDS.includes(field.name))) {
    const entries = fields.map((field) => `        "${field.name}": ${annotate(field)},\n`);
    return `${name} = TypedDict(\n    "${name}",\n    {\n${entries.join("")}    },\n)\n`;
  }
  const lines = fields.flatMap((field) => [
    `    ${field.name}: ${annotate(field)}\n`,
    field.schema.description ? `    ""${JSON.stringify(field.schema.description)}""\n` : "",
  ]);
  return `class ${name}(${base}):\n${lines.join("")}`;
}

/** @param {Shape[]} shapes */
function shapeSources(shapes) {
  const defined = new Set();
  const refer = (/** @type {string} */ name) => (defined.has(name) ? name : `"${name}"`);
  return shapes.map(({ name, fields, isOpen }) => {
    const keywords = fields
      .filter((field) => !VERB_PARAMETERS.includes(field.name))
      .map((field) => ({ ...field, name: field.name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`) }));
    const sources = [isOpen ? `${name} = dict[str, Any]\n` : typedDict(name, fields, { refer })];
    if (VERB_REQUESTS.includes(name)) sources.push(typedDict(name.replace("Request", "Keywords"), keywords));
    defined.add(name);
    return sources.join("\n\n");
  });
}

/** @param {Action} action */
const optionsName = ({ name, options }) => (options.length > 0 ? `${pascalCase(name)}Options` : "ObserveOptions");

/** @param {Action} action */
const optionsSource = (action) =>
  typedDict(optionsName(action), action.options, { base: action.readOnly ? "TypedDict" : "ObserveOptions" });

/** @param {string} type as written within the module of types */
const qualified = (type) => type.replace(/(?<=list\[)(?=[A-Z])(?!Literal)/, "types.");

/** @param {Action} action */
function methodSource(action) {
  const { name, description, result, positional } = action;
  const parameters = positional.map(
    (field) => `${field.name}: ${qualified(typeOf(field.schema))}${field.isRequired ? "" : " | None = None"}, `,
  );
  const sent = positional.map((field) => `, "${field.name}": ${field.name}`);
  return `    def ${name}(self, ${parameters.join("")}**options: Unpack[types.${optionsName(action)}]) -> types.${result}:
        ""${JSON.stringify(`${description}.`)}""
        return cast(types.${result}, self.act("${name}", {**options${sent.join("")}}))
`;
}

/**
 * @param {Contract} contract
 * @returns {Record<string, string>} sources by path
 */
export function pythonFiles({ shapes, actions, errorCodes }) {
  const definitions = [
    `ServiceErrorCode = Literal[${listed(errorCodes)}]\n`,
    ...shapeSources(shapes.filter(({ name }) => !UNUSED.includes(name))),
    ...actions.filter(({ options }) => options.length > 0).map(optionsSource),
  ];
  const readOnly = actions.filter((action) => action.readOnly).map(({ name }) => name);
  return {
    [`${FOLDER}/types.py`]: `from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, TypedDict

${definitions.join("\n\n")}`,
    [`${FOLDER}/_actions.py`]: `from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Literal, Unpack, cast

from . import types

READ_ONLY_ACTIONS = [${listed(readOnly)}]


class Actions(ABC):
    """A method for each action."""

    @abstractmethod
    def act(self, name: str, params: Mapping[str, Any] | None = None) -> dict[str, Any]: ...

${actions.map(methodSource).join("\n")}`,
  };
}
