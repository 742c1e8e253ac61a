// Whether a message is good news or bad, from its markup and its colours, which read the same in every language.
import type { Tone } from "../../outcome/evidence.ts";
import { attribute } from "../dom.ts";

const MARKS = [
  "class",
  "id",
  "data-type",
  "data-variant",
  "data-status",
  "data-severity",
  "variant",
  "type",
  "severity",
];

const TONE_WORDS: [Tone, RegExp][] = [
  ["error", /(?<! no| not) (errors?|errorlist|errornote|err|danger|negative|invalid|destructive|critical|failure) /],
  ["warning", / (warn|warning) /],
  ["success", / (success|positive) /],
];

/** The words of its class and like attributes, each between spaces. A utility class with a condition is left out. */
export function markupWords(element: Element): string {
  const written = MARKS.map((name) => attribute(element, name) ?? "").join(" ");
  const plain = written.replace(/\S*[:[]\S*/g, "").replace(/([a-z])([A-Z])/g, "$1 $2");
  return ` ${plain.toLowerCase().replace(/[^a-z]+/g, " ")} `;
}

export function toneOfMarkup(words: string): Tone | undefined {
  return TONE_WORDS.find(([, pattern]) => pattern.test(words))?.[0];
}

/** Out of 255. Text has to be plainly coloured, while a background may be only tinted. */
const LEAST_CHROMA = { ink: 50, tint: 10 };
const OKLCH_CHROMA_SCALE = 700;
/** How far OKLCH's reds and greens lie from those of the RGB colour wheel, in degrees. */
const OKLCH_HUE_OFFSET = 24;

function hueAndChroma(colour: string): [hue: number, chroma: number] {
  const [first = 0, second = 0, third = 0, alpha = 1] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
  if (alpha === 0) return [0, 0];
  if (colour.startsWith("oklch")) return [third - OKLCH_HUE_OFFSET, second * OKLCH_CHROMA_SCALE];
  if (!colour.startsWith("rgb")) return [0, 0];
  const hue = (Math.atan2(Math.sqrt(3) * (second - third), 2 * first - second - third) * 180) / Math.PI;
  return [hue, Math.max(first, second, third) - Math.min(first, second, third)];
}

function toneOfColour(colour: string, leastChroma: number): Tone | undefined {
  const [hue, chroma] = hueAndChroma(colour);
  if (chroma < leastChroma) return;
  return hue > -20 && hue < 14 ? "error" : hue > 85 && hue < 165 ? "success" : undefined;
}

export function toneOfInk(element: Element): Tone | undefined {
  const { color } = getComputedStyle(element);
  const isOrdinary = document.body && color === getComputedStyle(document.body).color;
  return isOrdinary ? undefined : toneOfColour(color, LEAST_CHROMA.ink);
}

export function toneOfBox(element: Element): Tone | undefined {
  const { backgroundColor, borderLeftColor, borderLeftWidth } = getComputedStyle(element);
  const border = borderLeftWidth === "0px" ? undefined : toneOfColour(borderLeftColor, LEAST_CHROMA.ink);
  return toneOfColour(backgroundColor, LEAST_CHROMA.tint) ?? border;
}
