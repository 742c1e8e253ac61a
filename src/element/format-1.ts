// Reads an encodedId of format 1. It holds digests of other texts than today's, so they are looked for on the page,
// and the control that they spell out gives the identity. The rules for those texts are part of the format.
import type { Line } from "../protocol/tree.ts";
import { digest, fold } from "../text/words.ts";
import { type Control, type PageControls, rowAround } from "./controls.ts";
import { type Identity, identityOf, leadToOnePlace, markOf } from "./identity.ts";

const AGE = /\b(?:\d+|an?) ?(?:s|m|h|d|sec|second|min|minute|hr|hour|day|week|month|year)s? ago\b|\bjust now\b/g;
const PASSING =
  /\(\d+\)|\d+:\d\d:\d\d(?:\.\d+)?|\p{Sc} ?\d[\d.,]*|\d[\d.,]* ?[\p{Sc}%]|^\d{1,3}(?= \p{L}|$)|(?<=: )\d{1,3}$|\b(?:\d+|an?) ?\p{L}+ ago\b|\bjust now\b/gu;
const PASSING_IN_LABELS = /(?<![\p{L}\p{N}#.,:/-])\d{1,3}(?= \p{L})|(?<=updated:? (?:at )?)\d.*/gu;
const KEY_TAGS = ["t", "i", "f", "h"];

const title = (text: string): string => fold(text.slice(0, 300)).replace(PASSING, "#");

/** The named groups around a line and the headings that it stands under, outermost first. */
function linesAbove(lines: readonly Line[], at: number): Line[] {
  const above: Line[] = [];
  for (let index = at - 1, depth = lines[at]?.depth ?? 0, level = 7; index >= 0 && above.length < 8; index--) {
    const line = lines[index] as Line;
    const isInBanner = line.depth === depth + 1 && line.role === "heading" && line.level === 1;
    if (line.role === "heading" && (line.depth <= depth || isInBanner) && (line.level ?? 2) < level) {
      level = line.level ?? 2;
      above.unshift(line);
    } else if (line.depth < depth && line.name && line.role !== "row") above.unshift(line);
    if (line.depth < depth && line.role.endsWith("dialog")) break;
    depth = Math.min(depth, line.depth);
  }
  return above;
}

/** The text behind each tag. In upper case a tag must match. */
function textOf(tag: string, { line }: Control, lines: readonly Line[]): string {
  const hint = (...names: string[]): string =>
    names.map((name) => line.details?.hints[name] ?? "").find((value) => value && !/[\d:]/.test(value)) ?? "";
  const beside = (direction: number): string => {
    const near = [1, 2, 3, 4].map((distance) => lines[lines.indexOf(line) + distance * direction]);
    return fold(near.find((other) => other?.name && other.role !== "button" && other.name !== line.name)?.name ?? "");
  };
  const section = (): string => {
    const at = lines.indexOf(line);
    const heading = lines.findLastIndex(({ role }, index) => index < at && role === "heading");
    const group = linesAbove(lines, at).findLast((above) => lines.indexOf(above) > heading);
    return fold((group ?? lines[heading])?.name ?? "");
  };
  const texts: Record<string, () => string> = {
    n: () => fold(line.name),
    r: () => fold(rowAround(line)).replace(AGE, "").trim(),
    v: () => fold(rowAround(line, line.details?.rowWithValues ?? "")).replace(AGE, ""),
    s: () => `${line.details?.landmark ?? ""} ${section()}`,
    b: () => `${beside(-1)}\n${beside(1)}`,
    h: () => line.href ?? "",
    i: () => hint("id"),
    t: () => hint("data-testid", "data-test", "data-cy"),
    f: () => hint("name"),
  };
  return texts[tag]?.() ?? "";
}

/** Whether some of the texts, in their order and with the one at `needed`, have this digest. */
function spells(texts: string[], wanted: string, needed: number): boolean {
  const choices = Array.from({ length: 2 ** texts.length }, (_, bits) => bits);
  return choices.some(
    (bits) =>
      (needed < 0 || bits & (1 << needed)) && digest(texts.filter((_, at) => bits & (1 << at)).join("\n")) === wanted,
  );
}

/** Whether a control outside any list stands under the same headings and after the same labels. */
function hasSubject({ line, isItem }: Control, lines: readonly Line[], subject: string, keepsKey: boolean): boolean {
  const [outline, labels] = subject.split("-");
  const at = lines.indexOf(line);
  const above = linesAbove(lines, at);
  const heading = keepsKey ? -1 : above.findLastIndex(({ role }) => role === "heading");
  const titles = above.map(({ name }) => title(name));
  if (outline && above.length > 0 && !spells(titles, outline, heading)) return false;
  const before = lines
    .slice(Math.max(0, at - 40), at)
    .filter(({ role, name }) => /^(text|link)$/.test(role) && name && name.length <= 80 && !/[.!…]$/.test(name))
    .slice(-6)
    .map(({ name }) => title(name).replace(PASSING_IN_LABELS, "#"));
  if (labels) return spells(before, labels, keepsKey ? -1 : before.length - 1);
  return !(isItem && lines[at - 1]?.role === "row");
}

export function identityInFormat1(encodedId: string, page: PageControls, oldName?: string): Identity | undefined {
  const [, role = "", , ...parts] = encodedId.split("_");
  const part = (tag: string): string | undefined => parts.find((each) => each[0]?.toLowerCase() === tag)?.slice(1);
  const has = (control: Control, tag: string): boolean => digest(textOf(tag, control, page.lines)) === part(tag);
  const required = parts.flatMap(([tag = ""]) => (/[RVSBHITF]/.test(tag) ? tag.toLowerCase() : []));
  const fits = (control: Control): boolean =>
    control.inDialog === parts.includes("d") &&
    required.every((tag) => has(control, tag)) &&
    (part("u") === undefined ||
      has(control, "h") ||
      required.includes("r") ||
      hasSubject(control, page.lines, part("u") ?? "", has(control, "i") || has(control, "f")));

  // A control that had no name may have been given one since, such as its column's.
  const named = page.all.filter((control) => has(control, "n") || (part("n") === digest("") && control.role === role));
  const isRenamed = named.length === 0 && oldName !== undefined;
  let pool = (isRenamed ? page.all.filter((control) => KEY_TAGS.some((tag) => has(control, tag))) : named).filter(fits);
  const [index = 0, count] = part("o")?.split("-").map(Number) ?? [];
  for (const prefers of ["role", ...(count ? [] : [...KEY_TAGS, "s"])]) {
    const preferred = pool.filter((control) => (prefers === "role" ? control.role === role : has(control, prefers)));
    if (preferred.length > 0) pool = preferred;
  }
  const control = pool.length === (count ?? 1) || (!count && leadToOnePlace(pool)) ? pool[index] : undefined;
  return control && { ...identityOf(control, page.all), role, ...(isRenamed && { name: markOf(oldName) }) };
}
