// The texts that a screenshot shows, and where. Whatever it covers is left out.
import type { Box, PlacedText } from "../protocol/observation.ts";
import type { SecretFinder } from "./screenshot.ts";
import type { TabAccess } from "./tab-access.ts";

const MOST_TEXTS = 1000;
const LONGEST_TEXT = 2000;

function boxAround(place: string): Box {
  const figures = place.split(",").map(Number);
  const [x, y] = [0, 1].map((axis) => {
    const starts = figures.filter((_, index) => index % 4 === axis);
    const ends = starts.map((start, box) => start + (figures[4 * box + axis + 2] ?? 0));
    return { from: Math.min(...starts), to: Math.max(...ends) };
  }) as [{ from: number; to: number }, { from: number; to: number }];
  return { x: x.from, y: y.from, width: x.to - x.from, height: y.to - y.from };
}

export async function placedTexts(access: TabAccess, finder: SecretFinder | undefined): Promise<PlacedText[]> {
  const pieces = await access.ask(access.tab.top.document, "listScreenTexts", undefined);
  const isSecret = finder?.(pieces.map(({ text }) => text)) ?? [];
  return pieces
    .filter(({ text, isReadable }, index) => isReadable && !isSecret[index] && text.length <= LONGEST_TEXT)
    .slice(0, MOST_TEXTS)
    .map(({ text, place }) => ({ text: text.replace(/\s+/g, " ").trim().toWellFormed(), box: boxAround(place) }));
}
