// An extractor's rules in words, for the caller who wants to know what it relies on.
import type { ExtractorField } from "../protocol/extractors.ts";
import { pointerTo } from "../text/json-pointer.ts";
import type { Field } from "./rules.ts";
import type { Locator, Trait } from "./traits.ts";

const PHRASES: Record<Trait["type"], string> = {
  before: "after",
  before2: "two texts after",
  before3: "three texts after",
  after: "before",
  heading: "under the heading",
  row: "in the row",
  column: "in the column",
  starts: "labelled",
  opens: "starting with",
  closes: "ending with",
  pattern: "written like",
  shape: "written like",
  piece: "number",
  says: "that says",
  is: "marked",
  in: "inside",
  under: "inside",
  at: "by its position in",
  among: "by its position in",
};

function inWords({ kind, traits }: Locator): string {
  const name = kind.replace(/^~?[$@]?/, "");
  const noun = kind.includes("$")
    ? `the page's metadata ${name}`
    : kind.includes("@")
      ? `the ${name} attribute`
      : kind.includes(":")
        ? "the text"
        : `the ${name} element`;
  const phrases = traits.map(({ type, value }) => `${PHRASES[type]} ${value ? JSON.stringify(value) : "the layout"}`);
  return [noun, ...phrases].join(" ");
}

export function describeFields(field: Field, path = ""): ExtractorField[] {
  if (field.type === "object")
    return field.properties.flatMap(([name, child]) => describeFields(child, pointerTo(path, name)));
  if (field.type === "list") return describeFields(field.item, `${path}/*`);
  const [strongest] = field.rules;
  return [{ path, rule: strongest ? inWords(strongest) : null }];
}
