// Takes secrets out of a page's lines. Their texts are searched as one, since an echo may run across lines and cells.
import { CUT_MARGIN } from "../../browser/read-tab.ts";
import type { PageLine } from "../../page/contract.ts";
import type { FragmentHider, Redactor } from "../../secrets/redactor.ts";

const textsOf = ({ name, cells = [], value = "", options = [] }: PageLine): string[] => [
  name,
  ...cells,
  value,
  ...options,
];

export const wholeText = (lines: readonly PageLine[]): string => lines.flatMap(textsOf).join("\n");

function redactDetails({ details }: PageLine, redactor: Redactor, hide: FragmentHider): void {
  if (!details) return;
  const { row, rowWithValues, hints, surroundings } = details;
  const clean = (pieces: string[]): string[] => redactor.redactPieces(pieces).map(hide);
  const { subject, outline, values, leadsTo } = surroundings;
  Object.assign(details, {
    row: clean([row])[0],
    rowWithValues: rowWithValues && clean([rowWithValues])[0],
    hints: redactor.redactDeep(hints),
  });
  details.surroundings = {
    ...surroundings,
    subject: clean(subject),
    outline: clean(outline),
    values: clean(values),
    leadsTo: leadsTo && redactor.redact(leadsTo),
  };
}

/** Lines that held nothing but the rest of an echo are left out. */
export function redactLines(
  lines: PageLine[],
  redactor: Redactor,
  maxChars: number,
  hide: FragmentHider = (text) => text,
): PageLine[] {
  const texts = lines.flatMap(textsOf);
  // The page's own cut may have split a secret, which would then not be recognised.
  const dropCutEnd = (redacted: string, text = ""): string =>
    text.length < maxChars + CUT_MARGIN ? redacted : redacted.slice(0, -CUT_MARGIN / 2).toWellFormed();
  const pieces = redactor
    .redactPieces(texts)
    .values()
    .map((piece, index) => dropCutEnd(hide(piece), texts[index]));
  const next = (): string => pieces.next().value ?? "";
  return lines.filter((line, index) => {
    const hadName = line.name !== "";
    line.name = next();
    line.cells &&= line.cells.map(next);
    const value = next();
    line.value &&= value;
    line.options &&= line.options.map(next);
    line.href &&= dropCutEnd(redactor.redact(line.href), line.href);
    line.attributes &&= redactor.redactDeep(line.attributes);
    redactDetails(line, redactor, hide);
    const isParent = (lines[index + 1]?.depth ?? 0) > line.depth;
    return !hadName || isParent || line.ref !== undefined || textsOf(line).some(Boolean);
  });
}
