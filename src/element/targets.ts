// Which element a description by role, name and row means.
import type { RunTarget } from "../protocol/runs.ts";
import { fold, hasWords } from "../text/words.ts";
import { type Control, isUsable, type PageControls, toControl } from "./controls.ts";
import { leadToOnePlace } from "./identity.ts";
import type { Match } from "./match.ts";
import { reverses } from "./renames.ts";

export function isInRow({ line, subject }: Control, words: string): boolean {
  const { row = "", rowWithValues = "" } = line.details ?? {};
  return [row, rowWithValues, subject.join(" ")].some((text) => hasWords(text, words));
}

export function hasWholeName({ name }: Pick<Control, "name">, target: RunTarget): boolean {
  return target.name === undefined || (fold(target.name) !== "" && fold(name) === fold(target.name));
}

function hasPartOfName({ name }: Control, part: string): boolean {
  return hasWords(name, part) && !reverses(fold(name).slice(0, fold(name).indexOf(fold(part))));
}

/** A role may name what is no control, such as a heading. */
function withRole(page: PageControls, role: string | undefined): readonly Control[] {
  if (!role) return page.all;
  return page.lines.flatMap((line) => (line.role === role ? (page.withRef(line.ref) ?? toControl(line)) : []));
}

/** Every element that fits. Part of a name counts only with `contains`, or for a link that merely navigates. */
export function matchesOf(page: PageControls, target: RunTarget): Control[] {
  const { name = "", row, exact, contains, nth } = target;
  const pool = withRole(page, target.role).filter((control) => row === undefined || isInRow(control, row));
  const isDescribed = (control: Control): boolean =>
    (name.endsWith(")") || name === control.role) && fold(page.describe(control)) === fold(name);
  const whole = pool.filter((control) => hasWholeName(control, target) || isDescribed(control));
  const mayBePart = (control: Control): boolean => !exact && (contains === true || control.leadsTo !== undefined);
  const matches = whole.length > 0 ? whole : pool.filter((each) => mayBePart(each) && hasPartOfName(each, name));
  return nth ? matches.slice(nth - 1, nth) : matches;
}

/** What is covered or disabled does not compete, unless it is a row, which may be the one that was meant. */
export function theOnly(page: PageControls, target: RunTarget, matches = matchesOf(page, target)): Match<Control> {
  const usable = matches.filter(isUsable);
  const isInDialog = usable.every(({ inDialog }) => inDialog);
  const rivals = usable.length > 0 ? matches.filter((each) => isUsable(each) || (each.isItem && !isInDialog)) : matches;
  const [element] = rivals;
  if (element && (rivals.length === 1 || leadToOnePlace(rivals))) return { verdict: "same", element };
  if (element) return { verdict: "ambiguous", nearest: rivals };
  const { role, name, row } = target;
  const looser: RunTarget[] = [
    { role, name, row, contains: true },
    { role, name, contains: true },
    ...(name ? [{ name, row, contains: true }] : []),
    ...(name?.split(/\s+/).slice(0, 3) ?? []).map((word) => ({ role, name: word, contains: true })),
    ...(role ? [{ role, row }] : []),
  ];
  const nearest = looser
    .values()
    .map((each) => matchesOf(page, each))
    .find((found) => found.length > 0);
  return { verdict: "gone", nearest: nearest ?? [] };
}
