// Cuts a reading to a budget by what bears on a question, wherever on the page it is.
import { cutText, type Line, parentIndexes, renderLine } from "../protocol/tree.ts";
import { wordsOf } from "../text/words.ts";

const STEM_LENGTH = 6;
/** A matching line lends part of its score to this many lines on either side: its label, its row, its button. */
const REACH = 4;
const LENT_SHARE = 0.6;
const MATCH_WEIGHT = 4;

/** Crude, and the same in any language: "invoices" meets "invoice". Numbers stay whole. */
function stemsOf(text: string): Set<string> {
  return new Set(wordsOf(text).map((word) => (/\d/.test(word) ? word : word.replace(/s$/, "").slice(0, STEM_LENGTH))));
}

function searchableText(line: Line): string {
  const { name, value, cells = [], options = [], details } = line;
  return [line.target ? line.role : "", name, value, ...cells, ...options, details?.row].join(" ");
}

/** For each line, the summed rarity of the question's words that it holds. */
function matchScores(lines: readonly Line[], asked: Set<string>): number[] {
  if (asked.size === 0) return lines.map(() => 0);
  const hits = lines.map((line) => [...stemsOf(searchableText(line))].filter((stem) => asked.has(stem)));
  const counts = new Map<string, number>();
  for (const stem of hits.flat()) counts.set(stem, (counts.get(stem) ?? 0) + 1);
  return hits.map((stems) => stems.reduce((sum, stem) => sum + Math.log(lines.length / (counts.get(stem) ?? 1)), 0));
}

/** What a line is worth when no word matches. */
function standingWorth(line: Line): number {
  const inDialog = line.details?.landmark.endsWith("dialog") || line.role.endsWith("dialog");
  const isField = line.target && line.role !== "link";
  const kind = isField ? 1.5 : line.target || line.role === "heading" ? 1 : 0;
  return kind + (line.inViewport ? 2 : 0) + (inDialog ? 20 : 0);
}

/** A rendered line shows only the first options of a long list, so those that the question names go first. */
function withAskedOptionsFirst(line: Line, asked: Set<string>): Line {
  if (!line.options || renderLine(line).search(/\] \+\d+ more/) < 0) return line;
  const ranked = line.options.map((label) => ({ label, hits: stemsOf(label).intersection(asked).size }));
  return { ...line, options: ranked.sort((a, b) => b.hits - a.hits).map(({ label }) => label) };
}

/**
 * The lines that matter most to the question, in page order and with the lines that they are nested in. Rendered and
 * joined by line breaks, they take `budgetChars` at most.
 */
export function cutByRelevance(
  reading: readonly Line[],
  question: string,
  budgetChars: number,
  render: (line: Line) => string = renderLine,
): { lines: Line[]; truncated: boolean } {
  const asked = stemsOf(question);
  const whole = reading.map((line) => withAskedOptionsFirst(line, asked));
  if (whole.reduce((sum, line) => sum + render(line).length + 1, 0) <= budgetChars) {
    return { lines: whole, truncated: false };
  }

  const matches = matchScores(whole, asked);
  const longest = Math.ceil(budgetChars / 8);
  const lines = whole.map((line) =>
    line.name.length > longest ? { ...line, name: cutText(line.name, longest) } : line,
  );
  const costs = lines.map((line) => render(line).length + 1);
  const ranked = lines.map((line, index) => {
    let match = 0;
    for (let offset = -REACH; offset <= REACH; offset++) {
      match = Math.max(match, (matches[index + offset] ?? 0) * LENT_SHARE ** Math.abs(offset));
    }
    return { index, score: match * MATCH_WEIGHT + standingWorth(line) };
  });

  const parents = parentIndexes(lines);
  const kept = new Set<number>();
  let charsLeft = budgetChars;
  for (const { index } of ranked.sort((a, b) => b.score - a.score)) {
    const chain: number[] = [];
    for (let at = index; at >= 0 && !kept.has(at); at = parents[at] ?? -1) chain.push(at);
    const cost = chain.reduce((sum, at) => sum + (costs[at] ?? 0), 0);
    if (cost > charsLeft) continue;
    charsLeft -= cost;
    for (const at of chain) kept.add(at);
  }
  return { lines: lines.filter((_, index) => kept.has(index)), truncated: true };
}
