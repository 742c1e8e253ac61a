// What a script can read or check: controls, and also headings, messages, rows and cells.
import type { RunTarget } from "../protocol/script.ts";
import { FIELD_ROLE, type Line, parentIndexes } from "../protocol/tree.ts";
import { type Control, isControl, type PageControls, toControl } from "./controls.ts";
import { matchesAmong, matchesOf } from "./targets.ts";

const CELL_ROLE = /^(cell|gridcell|columnheader|rowheader)$/;
const ROW_ROLE = /^(row|listitem)$/;

function linesInside(lines: readonly Line[], index: number): Line[] {
  const depth = lines[index]?.depth ?? 0;
  let end = index + 1;
  while ((lines[end]?.depth ?? depth) > depth) end++;
  return lines.slice(index + 1, end);
}

const ownTexts = ({ role, name, value, cells = [] }: Line): string[] =>
  FIELD_ROLE.test(role) ? [value ?? ""] : [name, ...cells];

function rowCells(lines: readonly Line[], index: number): string[] {
  const [own, inside] = [ownTexts(lines[index] as Line), linesInside(lines, index).flatMap(ownTexts)];
  return own.length === 1 && !own[0] ? inside : [...own, ...inside];
}

/** What a field holds; or else the element's text, without the label of a region that has content. */
export function contentOf({ lines }: PageControls, { line }: Control): string {
  if (line.value !== undefined || FIELD_ROLE.test(line.role)) return line.value ?? "";
  const index = lines.indexOf(line);
  const inside = index < 0 ? [] : linesInside(lines, index).flatMap(ownTexts);
  const isLabel = inside.length > 0 && !ROW_ROLE.test(line.role) && !line.target;
  return [...(isLabel ? [] : ownTexts(line)), ...inside].filter(Boolean).join(" ");
}

/** Lines that are no controls have no details, so the tree gives them their rows. */
function otherLines({ lines }: PageControls, role: string | undefined): Control[] {
  const parents = parentIndexes(lines);
  const placed = (line: Line, index: number): Control => {
    let row = index;
    while (row >= 0 && !ROW_ROLE.test(lines[row]?.role ?? "")) row = parents[row] ?? -1;
    return { ...toControl(line), subject: row < 0 ? [] : rowCells(lines, row).filter(Boolean), isItem: row >= 0 };
  };
  return lines.flatMap((line, index) => {
    if (CELL_ROLE.test(role ?? "") && line.role === "row") {
      const row = placed(line, index);
      return rowCells(lines, index).map((name) => ({
        ...row,
        role: "cell",
        name,
        line: { depth: 0, role: "cell", name },
      }));
    }
    return (role ?? line.role) === line.role ? placed(line, index) : [];
  });
}

export function readablesOf(page: PageControls, target: RunTarget): Control[] {
  const controls = matchesOf(page, target);
  if (controls.some(({ line }) => isControl(line))) return controls;
  const others = otherLines(page, target.role);
  const named = matchesAmong(page, others, target);
  if (named.length > 0 || !target.role) return named;
  // A message or a row seldom has a label, and is known by what it says.
  const unlabelled = others.filter(({ name, line }) => !name || line.cells);
  return matchesAmong(
    page,
    unlabelled.map((other) => ({ ...other, name: contentOf(page, other) })),
    target,
  );
}
