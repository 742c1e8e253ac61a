import { cutByRelevance } from "../agent/relevance.ts";
import type { PageControls } from "../element/controls.ts";
import { fence } from "../protocol/fence.ts";
import { cutText, type Line, quote, renderLine } from "../protocol/tree.ts";

const URL_CHARS = 80;

/** The fenced page for a prompt, cut to what bears on the question. Look-alikes say where they are. */
export function pagePrompt(
  page: PageControls,
  reading: readonly Line[],
  question: string,
  budgetChars: number,
): { text: string; truncated: boolean } {
  const render = (line: Line): string => {
    const control = page.withRef(line.ref);
    const context = control && page.context(control);
    const shortened = line.href ? { ...line, href: cutText(line.href, URL_CHARS) } : line;
    // Such a field looks like any text box, but takes only ISO values.
    const type = line.details?.hints.type ?? "";
    const format = /^(date|time|datetime-local|month|week)$/.test(type) ? ` type=${type}` : "";
    return renderLine(shortened) + format + (context ? ` in ${quote(context)}` : "");
  };
  const { lines, truncated } = cutByRelevance(reading, question, budgetChars, render);
  const body = [`url: ${cutText(page.url, 2 * URL_CHARS)}`, ...lines.map(render)].join("\n");
  return { text: `${fence(body)}${truncated ? "\nOnly part of the page is shown." : ""}`, truncated };
}
