// Which element a description by role, name and row means.
import type { RunTarget } from "../protocol/script.ts";
import { findWords, fold, hasWords } from "../text/words.ts";
import { type Control, isUsable, type PageControls, toControl } from "./controls.ts";
import { leadToOnePlace } from "./identity.ts";
import type { Match } from "./match.ts";
import { keepsMeaning, relatedRoles, reverses } from "./renames.ts";

export interface FilledTarget extends RunTarget {
  /** Its name is a value, which a further word would make another record's: "Maple" is not "Maple Foods". */
  isRecordName?: boolean;
  /** The script itself has a star in the name. One that comes from a value is only a star. */
  hasCount?: boolean;
}

function isInRow({ name, line, subject, values }: Control, target: RunTarget): boolean {
  const { row, row_match = "words" } = target;
  const { row: text = "", rowWithValues = "", parts = [] } = line.details ?? {};
  const lines = subject.map(fold);
  // A part that the subject or the name does not bear out has been redacted there.
  const ownParts = parts.map(fold).filter((part) => lines.some((each) => each.includes(part)));
  const nameParts = (line.details?.nameParts ?? []).map(fold).filter((part) => fold(name).includes(part));
  const cells = [...lines, ...values.map(fold), ...ownParts];
  const [first = ""] = lines;
  return [row ?? []].flat().every((wanted, index) => {
    if (row_match === "words") return [text, rowWithValues, subject.join(" ")].some((each) => hasWords(each, wanted));
    const cell = fold(wanted);
    // A card is its own row, and the words around it are its neighbours'.
    const isCard =
      target.contains && hasWords(target.name ?? "", wanted) && (nameParts.length > 1 || fold(name) === cell);
    if (isCard && row_match === "cell") return [...nameParts, fold(name)].includes(cell);
    const opensRow = (): boolean =>
      first === cell ||
      (ownParts.includes(cell) && [first, first.replace(/^[^\p{L}\p{N}]+/u, "")].some((text) => text.startsWith(cell)));
    return cell !== "" && cells.includes(cell) && (row_match === "cell" || index > 0 || opensRow());
  });
}

/** "Download 3 runs" and "Download 1 run" as "download * run". */
const withoutCount = (name: string): string => fold(name).replace(/ (\d+|\*) (\p{L}+?)s?\b/u, " * $2");

export function hasWholeName({ name }: Pick<Control, "name">, target: FilledTarget): boolean {
  if (target.name === undefined) return true;
  const spelled = target.hasCount ? withoutCount : fold;
  return fold(target.name) !== "" && spelled(name) === spelled(target.name);
}

function hasPartOfName({ name }: Control, { name: part = "", isRecordName }: FilledTarget): boolean {
  const at = findWords(fold(name), fold(part));
  const goesOn = isRecordName && /^[ -]?\p{L}/u.test(fold(name).slice(at + fold(part).length));
  return at >= 0 && !goesOn && !reverses(fold(name).slice(0, at));
}

/** A role may name what is no control, such as a heading. */
function withRole(page: PageControls, role: string | undefined): readonly Control[] {
  if (!role) return page.all;
  return page.lines.flatMap((line) => (line.role === role ? (page.withRef(line.ref) ?? toControl(line)) : []));
}

/** Every element that fits. Part of a name counts only with `contains`, or for a link that merely navigates. */
export const matchesOf = (page: PageControls, target: RunTarget): Control[] =>
  matchesAmong(page, withRole(page, target.role), target);

export function matchesAmong(page: PageControls, candidates: readonly Control[], target: RunTarget): Control[] {
  const { name = "", row, exact, contains, nth, of } = target;
  const pool = row === undefined ? candidates : candidates.filter((control) => isInRow(control, target));
  const isDescribed = (control: Control): boolean =>
    (name.endsWith(")") || name === control.role) && fold(page.describe(control)) === fold(name);
  const whole = pool.filter((control) => hasWholeName(control, target) || isDescribed(control));
  const mayBePart = (control: Control): boolean => !exact && (contains === true || control.leadsTo !== undefined);
  const matches = whole.length > 0 ? whole : pool.filter((each) => mayBePart(each) && hasPartOfName(each, target));
  if (of !== undefined && matches.length !== of) return [];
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

/** The one control that a missing target has surely become: the same name under a related role, or the same meaning. */
export function renamedTarget(page: PageControls, target: RunTarget, knownBy: readonly string[]): Control | undefined {
  const { role, name, nth, contains } = target;
  if (!role || !name || nth || contains) return undefined;
  const inRow = matchesAmong(page, page.all, { ...target, name: undefined });
  const related = inRow.filter((control) => relatedRoles(role).includes(control.role));
  const sameName = related.filter((control) => hasWholeName(control, target));
  const keptKeys = ({ keys = [] }: Control): string[] => keys.filter((key) => knownBy.includes(key));
  const [only, rival] =
    sameName.length > 0 ? sameName : related.filter((control) => keepsMeaning(name, control, keptKeys(control)));
  return only && !rival && keptKeys(only).length > 0 ? only : undefined;
}
