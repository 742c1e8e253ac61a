// The one place that decides which text merely ticks: it changes while what it is about stays the same.
import { fold } from "./words.ts";

const NUMBER = String.raw`\d+(?:[.,]\d+)*`;
const AMOUNT = String.raw`(?:\p{Sc} ?${NUMBER}|${NUMBER} ?\p{Sc})`;
const SOME = String.raw`(?:(?:about|less than|over|almost) )?(?:\d+|an?|a few)`;
/** The number in "Invoice 12" says which invoice. After these words, or before those below, it only counts. */
const COUNT_BEFORE = "count|counter|total|subtotal|balance|quantity|qty|score|progress|clicked|characters|words";
const COUNT_AFTER =
  "left|remaining|more|unread|online|times|(?:item|character|char|word|result|view|like|vote|comment)s?";

const TICKING = new RegExp(
  [
    // Ages
    String.raw`\b${SOME} ?\p{L}+\.? ago\b|\bjust now\b|\b(?:vor|il y a|hace|há) \d+ \p{L}+`,
    String.raw`\d+ \p{L}+ (?:fa|geleden|sedan|siden|temu|önce|назад)(?!\p{L})|\d+ ?\p{L}{1,2} ?[前전]`,
    // Clocks and countdowns. A time of day without seconds may be a slot to book.
    String.raw`\d+:\d\d:\d\d(?:\.\d+)?|(?<=(?:updated|saved|refreshed|in):? (?:at )?)\d+:\d\d`,
    String.raw`(?<![\p{L}\d#-])${NUMBER} ?(?:ms|s|secs?|seconds?|[kmg]b/s)(?![\p{L}\d])|\bin \d+ (?:minute|hour|day)s?\b`,
    // Progress and counters
    String.raw`(?<![\d.,])${NUMBER} ?%|\( ?\d+ ?\)|^\d+ ?/ ?\d+$`,
    String.raw`(?<=\b(?:${COUNT_BEFORE}):? )(?:${AMOUNT}|${NUMBER})|(?<=\p{L}{3}s: )\d{1,4}$`,
    String.raw`(?<![\p{L}\d#.,:/-])${NUMBER}(?: ?(?:/|of) ?\d+)? (?:${COUNT_AFTER})\b`,
    // A sum that stands alone. The one in "Pay $20" is part of the order.
    `(?<=^|: )${AMOUNT}$`,
  ].join("|"),
  "gu",
);
const LONGEST_TICKING_TEXT = 1000;

/** The text, folded, with "#" in place of whatever ticks. */
export function steady(text: string): string {
  const folded = fold(text.replace(/[▲▼↑↓]/g, ""));
  return folded.length < LONGEST_TICKING_TEXT && /\d|ago|now/.test(folded) ? folded.replace(TICKING, "#") : folded;
}
