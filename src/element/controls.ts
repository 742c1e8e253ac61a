// The controls of one reading, as the matcher takes them and as people are told of them.
import { cutText, hasState, type Line } from "../protocol/tree.ts";
import { alikeIn, marksOf, type Sighting } from "./identity.ts";

const CONTEXT_CHARS = 100;
const KEY_ATTRIBUTES = ["data-testid", "data-test", "data-cy", "id", "name"];
const NO_SURROUNDINGS = { subject: [], outline: [], values: [], isItem: false, inDialog: false };

export interface Control extends Sighting {
  line: Line;
  ref: string;
}

export function isUsable({ line }: Control): boolean {
  return !line.occluded && !hasState(line, "disabled");
}

export function isControl(line: Line | undefined): boolean {
  return Boolean(line && (line.target || line.occluded || hasState(line, "scrollable")));
}

/** The text of a line's row, without its own name. */
export function rowAround({ name, details }: Line, row = details?.row ?? ""): string {
  const at = name ? row.lastIndexOf(name) : -1;
  return (at < 0 ? row : `${row.slice(0, at)} ${row.slice(at + name.length)}`).replace(/\s+/g, " ").trim();
}

/** A value with a digit is a position or is generated, and may pass to another element. */
export function keysOf(hints: Record<string, string> | undefined, leadsTo: string | undefined): string[] {
  const keys = KEY_ATTRIBUTES.flatMap((key) =>
    hints?.[key] && !/[\d:]/.test(hints[key]) ? `${key}=${hints[key]}` : [],
  );
  return leadsTo ? [...keys, `href=${leadsTo}`] : keys;
}

export function toControl(line: Line): Control {
  const { role, name, ref = "", details } = line;
  const keys = keysOf(details?.hints, details?.surroundings.leadsTo);
  keys.push(`landmark=${details?.landmark ?? ""}`);
  return { ...(details?.surroundings ?? NO_SURROUNDINGS), role, name, keys, line, ref };
}

/** A page as plans and encodedIds know it: without its query, and with its fragment only if that is a route. */
export function pageKey(url: string): string {
  const parsed = URL.parse(url);
  if (!parsed) return url;
  const route = /^#!?\/[^?]+/.exec(parsed.hash)?.[0] ?? "";
  return `${parsed.protocol}//${parsed.host}${parsed.pathname.replace(/\/+$/, "")}${route}`;
}

export class PageControls {
  readonly url: string;
  readonly lines: readonly Line[];
  readonly all: readonly Control[];
  readonly #byRef: Map<string, Control>;

  constructor({ url, lines }: { url: string; lines: readonly Line[] }) {
    this.url = url;
    this.lines = lines;
    this.all = lines.filter((line) => line.ref && isControl(line)).map(toControl);
    this.#byRef = new Map(this.all.map((control) => [control.ref, control]));
  }

  withRef(ref: string | undefined): Control | undefined {
    return this.#byRef.get(ref ?? "");
  }

  /** Those of the same role and name, the control itself among them. */
  lookAlikes(control: Control): readonly Control[] {
    return alikeIn(this.all, marksOf(control), "name");
  }

  /** The text that tells a control from its look-alikes; empty if it has none, or if nothing does. */
  context(control: Control): string {
    const alike = this.lookAlikes(control);
    if (alike.length === 1 && control.name) return "";
    const other = alike.find((each) => each !== control);
    const textsOf = ({ line, subject, outline }: Control): (string | undefined)[] => [
      rowAround(line, line.details?.rowWithValues),
      subject.join(" "),
      outline.at(-1),
      line.details?.landmark,
    ];
    const isShared = (text: string, index: number): boolean =>
      other !== undefined && textsOf(other)[index] === text && textsOf(alike.at(-1) ?? other)[index] === text;
    return cutText(textsOf(control).find((text, index) => text && !isShared(text, index)) ?? "", CONTEXT_CHARS);
  }

  describe(control: Control): string {
    const context = this.context(control);
    return `${control.name || control.role}${context && ` (${context})`}`;
  }
}
