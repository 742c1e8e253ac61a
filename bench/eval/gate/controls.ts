// A control is a line: `risk | language | role | name`, then any `key=value` facts, all parted by " | ".
// `fields` lists `type:name:value`, `choice` is the option being selected, and an unknown key is a hint.
// The fresh set is JSON lines instead, with each control's facts as the page gave them (see capture.ts).
import fs from "node:fs";
import { gunzipSync } from "node:zlib";
import type { ControlFacts } from "../../../src/protocol/control-facts.ts";

export interface LabelledControl {
  /** A gate risk; "none"; or "opens", for one that only leads to a confirmation, where either answer is right. */
  risk: string;
  language: string;
  source: string;
  facts: ControlFacts;
}

export function parseControl(source: string): LabelledControl {
  const [risk = "", language = "", role = "", name = "", ...rest] = source.split(" | ").map((cell) => cell.trim());
  const pairs = rest.map((pair) => [pair.slice(0, pair.indexOf("=")), pair.slice(pair.indexOf("=") + 1)]);
  const given: Record<string, string> = Object.fromEntries(pairs);
  const { text = name, href, form, fields, dialog, row = "", heading = "", landmark = "", choice, ...others } = given;
  const { icon, chip, dialogHeading, beside, ...hints } = others;
  const formFields = (fields?.split(",") ?? []).map((field) => {
    const [type = "", fieldName = "", value] = field.split(":");
    return { type, name: fieldName, autocomplete: "", label: "", value };
  });
  const facts: ControlFacts = {
    role,
    name,
    text,
    tag: role === "link" ? "a" : "button",
    hints,
    destination: href && `https://site.test${href}`,
    form: form === undefined ? undefined : { method: "post", text: form, fields: formFields },
    icon,
    isInChip: chip !== undefined,
    dialog,
    dialogHeading,
    beside,
    row,
    heading,
    landmark,
    choices: choice === undefined ? undefined : [choice],
  };
  return { risk, language, source, facts };
}

export const SETS = ["tuning", "held-out", "open-source", "fresh"] as const;

export function readControls(set: (typeof SETS)[number]): LabelledControl[] {
  if (set === "fresh") {
    const lines = gunzipSync(fs.readFileSync(`${import.meta.dirname}/fresh.jsonl.gz`)).toString();
    return lines
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }
  const lines = fs.readFileSync(`${import.meta.dirname}/${set}.txt`, "utf8").split("\n");
  return lines.filter((line) => line && !line.startsWith("#")).map(parseControl);
}
