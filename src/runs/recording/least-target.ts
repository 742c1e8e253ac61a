// The least that names a chosen element: its role and name, and as much of its row as it takes.
import type { ChosenElement, Rivals } from "../../protocol/journal.ts";
import type { RunTarget } from "../../protocol/script.ts";
import { FIELD_ROLE, quote } from "../../protocol/tree.ts";
import { steady } from "../../text/ticking.ts";
import { fold, hasWords } from "../../text/words.ts";
import { type Input, type Inputs, inputsIn, type Part, textIn } from "./inputs.ts";

const LONGEST_NAME = 200;
const LONGEST_CELL = 80;
const MOST_CELLS = 3;
/** As in "Download 3 runs". */
const COUNT = /(?<=\p{L} )\d+(?= \p{Ll}+s\b)/u;

export interface Naming {
  target: RunTarget;
  /** Text of the example's record that the target rests on, and that no input accounts for. */
  fixedOn?: string;
  /** Why it may not find its element with other values. */
  doubt?: string;
}

interface Cell {
  index: number;
  parts: Part[];
  isWhole: boolean;
}

const count = (groups: Rivals[]): number => groups.reduce((sum, { before, after }) => sum + before + after, 0);

/** "Inbox (3)" and "Issues 5" carry a count, where "Page 2" has its like beside it. */
function withoutCount({ role, name, peers, isItem }: ChosenElement): string | undefined {
  const [, stem] =
    (/^(link|tab)$/.test(role) && !isItem ? /^(\D+?) ?\(?\d+\)?$/ : /^(\D+?) ?\(\d+\)$/).exec(name) ?? [];
  return stem && !peers.some((peer) => peer !== name && hasWords(peer, stem)) ? stem : undefined;
}

/** "Drag item 6 of 9" is "Drag item 2 of 9" in another row. */
function beforeRowNumber({ name, peers }: ChosenElement): string | undefined {
  const shape = (text: string): string => text.replace(/\d+/g, "0");
  const isNumbered = peers.some((peer) => peer !== name && shape(peer) === shape(name));
  return isNumbered ? /^[^\d{]*\p{L}/u.exec(name)?.[0] : undefined;
}

function nameOf(
  element: ChosenElement,
  inputs: Inputs,
): Pick<RunTarget, "name" | "contains" | "exact"> & { parts: Part[] } {
  const { role, name, peers, isItem } = element;
  if (!name) return { parts: [] };
  // "bug" is a value in an option or a row, but only a word in "Report a bug".
  const isQuoted = (value: string): boolean =>
    name
      .split(/["“”„«»'‘’]/)
      .slice(1, -1)
      .includes(value);
  const mayBe = ({ value }: Input): boolean =>
    isItem || role === "option" || !/^\p{Ll}+$/u.test(value) || isQuoted(value);
  const parts = FIELD_ROLE.test(role) && !isItem ? [name] : inputs.split(name, undefined, mayBe);
  const first = parts.findIndex((part) => typeof part !== "string");
  if (first < 0) {
    const stem =
      name.length > LONGEST_NAME ? name.slice(0, LONGEST_NAME / 2).replace(/\s+\S*$/, "") : withoutCount(element);
    return { parts, name: inputs.write([stem ?? name]), contains: stem ? true : undefined };
  }
  const isData = (text: string, isAfter: boolean): boolean => {
    const isShared = peers.some((peer) => peer !== name && (isAfter ? peer.endsWith(text) : peer.startsWith(text)));
    if (isShared || !/[\p{L}\p{N}]/u.test(text)) return false;
    const isInList = isItem || /^(option|row|clickable|treeitem|menuitem|radio)$/.test(role);
    return /[\d@]/.test(text) || (isInList && (isAfter || peers.length > 0));
  };
  const [before, after] = [textIn(parts.slice(0, first)), typeof parts.at(-1) === "string" ? String(parts.at(-1)) : ""];
  const end = parts.findIndex(
    (part, index) => index > first && typeof part === "string" && isData(part, part === after),
  );
  const start = isData(before, false) ? first : 0;
  if (start === 0 && end < 0) return { parts, name: inputs.write(parts), exact: role === "link" ? true : undefined };
  // The sign that follows a value marks its end, so that "Alder" does not pass for "Alder Ltd".
  const sign = end < 0 ? "" : (/^\s*[^\p{L}\p{N}\s]/u.exec(String(parts[end]))?.[0] ?? "");
  return { parts, name: inputs.write([...parts.slice(start, end < 0 ? undefined : end), sign]), contains: true };
}

/** `isGiven`: the input is typed or chosen from this step on, so its value may stand in the row by chance. */
function cellsWithInputs({ cells }: ChosenElement, inputs: Inputs, isGiven: (input: Input) => boolean): Cell[] {
  const seen = new Set<Input>();
  const found = cells.flatMap((text, index): Cell[] => {
    const parts = text ? inputs.split(text) : [];
    const isWhole = !/[\p{L}\p{N}]/u.test(textIn(parts));
    const own = inputsIn(parts).filter((input) => index === 0 || !isGiven(input));
    return isWhole && own.length > 0
      ? [{ index, parts, isWhole }]
      : own.map((input) => ({ index, parts: [input], isWhole }));
  });
  return found
    .toSorted((one, other) => Number(other.isWhole) - Number(one.isWhole))
    .filter(({ parts }) => inputsIn(parts).some((input) => !seen.has(input) && seen.add(input)));
}

function fixedCells({ cells, isItem }: ChosenElement): Cell[] {
  const lasts = (text: string): boolean =>
    text !== "" && text.length <= LONGEST_CELL && steady(text) === fold(text) && (isItem || !/\d/.test(text));
  return cells.flatMap((text, index) => (lasts(text) ? { index, parts: [text], isWhole: true } : []));
}

function doubtAboutName(element: ChosenElement, { name = "", contains }: RunTarget, parts: Part[]): string | undefined {
  const isOpenEnded = contains && inputsIn(parts).length > 0 && name.endsWith("}}") && typeof parts.at(-1) === "string";
  if (isOpenEnded) return `takes any name that holds ${name}, as ${quote(element.name)} did`;
  const hasCount = !FIELD_ROLE.test(element.role) && COUNT.test(name);
  return hasCount
    ? `needs the same number as in ${quote(element.name)}. If that varies, shorten it and add contains`
    : undefined;
}

/** A card is named by all that it shows. The value was one whole text of it, so "Ant" must not pass for "Ant hill". */
function byOwnText(
  element: ChosenElement,
  inputs: Inputs,
  named: Pick<RunTarget, "name" | "contains">,
): Naming | undefined {
  const { role, nameParts = [], rivals } = element;
  const at = nameParts.findIndex((part) => inputs.whole(part));
  const input = inputs.whole(nameParts[at] ?? "");
  if (!input || count(rivals) > 0) return undefined;
  // Words before the value, like any of a button's, may say what the control does.
  const isBare = role !== "button" && !/\p{L}/u.test(nameParts.slice(0, at).join());
  const hasFigures = nameParts.some((part, index) => index !== at && /\d/.test(part));
  if (!named.contains && !(isBare && hasFigures)) return undefined;
  const row = inputs.write([input]);
  const name = named.contains ? named.name?.replace(/(?<=\}\}).*\d.*$/, "") : row;
  return { target: { role, name, contains: true, row, row_match: "cell" } };
}

/** A count in the name may differ next time, unless the step `isRisky`: then it is a part of what was allowed. */
export function leastTarget(
  element: ChosenElement,
  inputs: Inputs,
  isGiven: (input: Input) => boolean,
  isRisky = false,
): Naming {
  const { role, isItem, cells, rivals, inRow, isPartial } = element;
  const { parts, ...named } = nameOf(element, inputs);
  const asCard = inputsIn(parts).length === 1 && byOwnText(element, inputs, named);
  if (asCard) return asCard;
  const hasNumberedPeers = beforeRowNumber(element) !== undefined;
  if (!isRisky && !hasNumberedPeers && !named.contains && !FIELD_ROLE.test(role))
    named.name &&= named.name.replace(COUNT, "*");
  const inName = inputsIn(parts);
  const row: Cell[] = [];
  const left = (more: Cell[] = []): Rivals[] =>
    rivals.filter(({ share }) => [...row, ...more].every(({ index }) => share.includes(index)));
  const competing = (more?: Cell[]): number => count(left(more).filter(({ areCovered }) => !areCovered));

  // An input in the row chose it, even if the example had no other row.
  if (isItem || competing() > 0) {
    for (const cell of cellsWithInputs(element, inputs, isGiven)) {
      const isNew = !inputsIn(cell.parts).every((input) => inName.includes(input));
      const isNeeded = competing([cell]) < competing() || (row.length === 0 && inName.length === 0);
      const onlyChooses = inputsIn(cell.parts).every((input) => !inputs.used.has(input) && !isGiven(input));
      if (isNew && (isNeeded || onlyChooses) && row.length < MOST_CELLS) row.push(cell);
    }
  }
  const byInput = row.length;
  const mayHaveRivals = isPartial && isItem && role === "button" && byInput + inName.length === 0;
  while (row.length < MOST_CELLS && (competing() > 0 || (mayHaveRivals && row.length === 0))) {
    const [best] = fixedCells(element).toSorted((one, other) => competing([one]) - competing([other]));
    if (!best || (competing() > 0 && competing([best]) === competing())) break;
    row.push(best);
  }
  // Half a description of a row is no better than its position, and less plain.
  if (competing() > 0 && !isItem) row.length = byInput;

  row.sort((one, other) => one.index - other.index);
  const texts = row.map((cell) => inputs.write(cell.parts));
  const isFirst = isItem && row[0]?.index === 0;
  const inCells: Partial<RunTarget> = row.length > 0 ? { row: texts.length > 1 ? texts : texts[0] } : {};
  if (row.length > 0 && row.every(({ isWhole }) => isWhole)) inCells.row_match = isFirst ? "first_cell" : "cell";

  const isNamedForRow =
    element.isNamedForRow ||
    (rivals.length === 0 &&
      !FIELD_ROLE.test(role) &&
      cells.some((cell) => cell.length > 3 && hasWords(element.name, cell)));
  if (byInput > 0 && inName.length === 0 && isNamedForRow)
    return { target: { role, ...inCells, ...(inRow.of > 1 && inRow) } };

  const stem = byInput > 0 && inName.length === 0 ? beforeRowNumber(element) : undefined;
  const target: RunTarget = { role, ...named, ...(stem && { name: stem, contains: true }), ...inCells };
  const fixed = row.filter((cell) => inputsIn(cell.parts).length === 0).map((cell) => textIn(cell.parts));
  const fixedOn = isItem
    ? (fixed[0] ?? (byInput + inName.length === 0 && isNamedForRow ? element.name : undefined))
    : undefined;
  if (competing() === 0) {
    return { target, fixedOn, doubt: doubtAboutName(element, target, parts) };
  }
  const nth = left().reduce((sum, { before }) => sum + before, 1);
  const place = { nth, of: isPartial || named.contains ? undefined : count(left()) + 1 };
  return {
    target: { ...target, ...place },
    fixedOn: isItem ? (cells[0] ?? "") : undefined,
    doubt: "goes by position, since nothing else tells its element from the others",
  };
}
