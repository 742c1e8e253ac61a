// What the layout of text says beyond its words: that it is struck out, or that its line breaks and indentation count.
import { parentOf, tidy } from "../dom.ts";
import { styleOf } from "./styles.ts";

/** As in Markdown, which models know. */
export const STRUCK = "~~";
const MAY_BE_LAID_OUT = /\S[^\S\n]*\n\s*\S|^\n*(?:[ \u00a0]{2}|\t)/;

/** A line through an element runs through what it holds too, but for boxes of their own within a line. */
export function isStruck(style: CSSStyleDeclaration, display: string, isParentStruck: boolean): boolean {
  return (isParentStruck && !display.startsWith("inline-")) || style.textDecorationLine.includes("line-through");
}

/** Adds a piece that is struck out, within the same marks as a struck piece right before it. */
export function appendStruck(text: string, piece: string): string {
  const core = piece.trim();
  if (!core) return text + piece;
  const start = piece.indexOf(core);
  const before = text + piece.slice(0, start);
  const written = before.trimEnd();
  const opened = written.endsWith(STRUCK)
    ? written.slice(0, -STRUCK.length) + before.slice(written.length)
    : before + STRUCK;
  return opened + core + STRUCK + piece.slice(start + core.length);
}

/** Text as a line of the tree holds it. `node` is where it begins. */
export function lineText(text: string, node: Node): string {
  const parent = MAY_BE_LAID_OUT.test(text) ? parentOf(node) : undefined;
  const collapse = parent ? styleOf(parent).whiteSpaceCollapse : "collapse";
  if (collapse === "collapse") return tidy(text);
  const lines = text
    .replace(/[\u00ad\u200b]/g, "")
    .replaceAll("\u00a0", " ")
    .split("\n");
  const kept = lines.map((line) => (collapse === "preserve-breaks" ? tidy(line) : line.trimEnd()));
  return kept.join("\n").replace(/^\n+/, "").trimEnd().toWellFormed();
}
