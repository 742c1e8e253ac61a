// Whether a text or an address holds what a condition seeks: its parts in order, with anything between them.
import { toneOfWords } from "../../outcome/wording.ts";
import { findWords, fold } from "../../text/words.ts";

/** How far before the words a "not" still turns them round. */
const NEGATION_CHARS = 16;
/** A promise is no result. */
const NOT_YET = /\b(will|to|can|may|would|should) be\b|\bbeing\b/;
/** A page shows typed Markdown without these. */
const MARKUP = /[*_`~]/g;

/** The parts as whole words. "Saved" is not in "Not saved", nor "Order * placed" in "Order 7 was not placed". */
export function textHas(text: string, parts: readonly string[]): boolean {
  const [first = "", ...others] = parts.map((part) => fold(part.replace(MARKUP, ""))).filter(Boolean);
  const folded = fold(text.replace(MARKUP, ""));
  for (let start = findWords(folded, first); start >= 0; start = findWords(folded, first, start + 1)) {
    let end = start + first.length;
    for (const part of others) {
      const at = findWords(folded, part, end);
      if (at < 0) return false;
      end = at + part.length;
    }
    if (toneOfWords([first, ...others].join(" ")) !== "success") return true;
    const lead = folded.slice(Math.max(0, start - NEGATION_CHARS), start).split(/[.!?]\s/);
    const found = folded.slice(start, end);
    const isPromise = NOT_YET.test(found) && !NOT_YET.test([first, ...others].join(" "));
    if (!isPromise && toneOfWords(lead.at(-1) + found) === "success") return true;
  }
  return false;
}

/** As it is written or decoded. "/orders/1" is no part of "/orders/12". */
export function addressHas(url: string, parts: readonly string[]): boolean {
  const decoded = new URLSearchParams(`u=${url.replaceAll("&", "%26")}`).get("u") ?? "";
  const isInWord = (text: string, at: number): boolean => /^[\p{L}\p{N}]{2}$/u.test(text.slice(at - 1, at + 1));
  return [url, decoded].map(fold).some((form) => {
    let end = 0;
    return parts.map(fold).every((part, index) => {
      let at = form.indexOf(part, end);
      while (at >= 0 && part && index === parts.length - 1 && isInWord(form, at + part.length))
        at = form.indexOf(part, at + 1);
      end = at + part.length;
      return at >= 0;
    });
  });
}
