// What came onto a page between two readings, and what left it.
import type { NewText } from "../../protocol/journal.ts";
import { cutText, FIELD_ROLE, type Line } from "../../protocol/tree.ts";
import { hasWords } from "../../text/words.ts";

const LONGEST_TEXT = 300;
/** Only so many new texts are searched for echoes, which keeps a long page from slowing the next step. */
const MOST_SEARCHED = 2000;
const KEPT = { echoes: 8, headings: 4, others: 20 };

export function textsOf(lines: readonly Line[]): NewText[] {
  let row: { depth: number; role: string; title?: string } | undefined;
  return lines.flatMap(({ depth, role, name, cells = [] }) => {
    if (role === "row" || role === "listitem") row = { depth, role };
    else if (row && depth <= row.depth) row = undefined;
    if (FIELD_ROLE.test(role)) return [];
    return [name, ...cells].filter(Boolean).map((text) => {
      if (row && role !== "checkbox") row.title ??= cutText(text, LONGEST_TEXT);
      return { role, text, row: row?.title === undefined ? undefined : { role: row.role, title: row.title } };
    });
  });
}

const keyOf = ({ text, row }: NewText): string => `${row?.title ?? ""}\n${text}`;

const isAmong = (texts: readonly NewText[], words: string): boolean =>
  texts.some(({ text }) => text.includes(words) && hasWords(text, words));

export function textsGained(before: readonly NewText[], after: readonly NewText[]): NewText[] {
  const [known, rows] = [new Set(before.map(keyOf)), new Set(before.map(({ row }) => row?.title))];
  const withoutNumbers = ({ text }: NewText): string => text.replace(/\d+/g, "0");
  const counts = new Set(before.filter(({ text }) => /\d/.test(text)).map(withoutNumbers));
  return after
    .filter((each) => !known.has(keyOf(each)))
    .map((each) => ({
      ...each,
      row: rows.has(each.row?.title) ? each.row : undefined,
      isRecount: counts.has(withoutNumbers(each)) || undefined,
    }));
}

/** The few that may prove a step. `given` holds what the last steps typed or chose. */
export function tellingTexts(gained: NewText[], before: readonly NewText[], given: readonly string[]): NewText[] {
  const short = gained.slice(0, MOST_SEARCHED).filter(({ text }) => text.length <= LONGEST_TEXT);
  const fresh = short.length > 0 ? given.filter((each) => !isAmong(before, each)) : [];
  const echoes = new Set(short.filter(({ text }) => fresh.some((each) => text.includes(each))));
  const others = short.filter((each) => !echoes.has(each) && each.role !== "link" && each.role !== "button");
  return [
    ...[...echoes]
      .slice(0, KEPT.echoes)
      .map((each) => ({ ...each, echoes: fresh.filter((part) => each.text.includes(part)) })),
    ...others.filter(({ role }) => role === "heading").slice(0, KEPT.headings),
    ...others.filter(({ role }) => role !== "heading").slice(0, KEPT.others),
  ];
}

export function textsGone(titles: readonly string[], before: readonly NewText[], after: readonly NewText[]): string[] {
  const isWhole = (texts: readonly NewText[], title: string): boolean => texts.some(({ text }) => text === title);
  return titles.filter((title) =>
    isWhole(before, title) ? !isWhole(after, title) : isAmong(before, title) && !isAmong(after, title),
  );
}
