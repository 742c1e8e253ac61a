// How elements are named in a refusal: what was expected, and what is there in its place.
import type { RunTarget } from "../protocol/script.ts";
import { quote } from "../protocol/tree.ts";
import { hasWords } from "../text/words.ts";
import type { Sighting } from "./identity.ts";
import type { Match } from "./match.ts";

const ELEMENTS_NAMED = 5;
/** A longer text is left out and never cut, since a secret cut in two would not be redacted. */
const LONGEST_TEXT = 120;

const short = (texts: readonly string[]): string[] => texts.filter((text) => text.length <= LONGEST_TEXT);

export function describeTarget({ role = "element", name, row, nth, of }: RunTarget): string {
  const place = (row ? ` in ${[row].flat().map(quote).join(" ")}` : "") + (of ? `, number ${nth} of ${of},` : "");
  return role + (name === undefined ? "" : ` ${quote(name)}`) + place;
}

/** With `other`, the words that this one does not share with it come first. */
export function describeElement({ role, name, subject, outline }: Sighting, other?: Sighting): string {
  const shared = other ? [...other.subject, ...other.outline] : [];
  const own = short([...new Set([...subject, ...outline])]).filter((text) => other && !shared.includes(text));
  const words = own.length > 0 ? own : short(subject.length > 0 ? subject : outline.slice(-1));
  return describeTarget({ role, name: short([name])[0], row: words.slice(0, 3).join(" ") });
}

type Failed = Extract<Match<Sighting>, { nearest: unknown }>;

export function describeFailure(expected: string, { verdict, nearest }: Failed): string {
  const named = nearest.slice(0, ELEMENTS_NAMED).map((element) => describeElement(element));
  const list = `${named.join("; ")}${nearest.length > named.length ? "; …" : ""}`;
  if (verdict === "ambiguous") return `${nearest.length} elements match ${expected}: ${list}.`;
  return `No ${expected} is on the page. ${list ? `The nearest: ${list}.` : "Nothing like it is."}`;
}

export function adviceForTarget({ name = "", contains }: RunTarget, { verdict, nearest }: Failed): string {
  if (verdict === "ambiguous") return 'Narrow it with "role", "row" or "nth".';
  const isPartOfName = nearest.some((element) => element.name.length > name.length && hasWords(element.name, name));
  return isPartOfName && !contains ? 'A name must match whole. To accept a longer one, add "contains": true.' : "";
}
