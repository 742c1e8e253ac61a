/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]+/gu;

/** Text without the differences that a reader ignores: letter case, width and spacing. */
export function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
}

function pairs(run: string): string {
  const characters = [...run];
  return ` ${
    characters.length < 2
      ? run
      : characters
          .slice(1)
          .map((next, at) => characters[at] + next)
          .join(" ")
  } `;
}

/** Lower-case words without accents. Unspaced scripts give overlapping pairs of characters. */
export function wordsOf(text: string): string[] {
  const plain = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase();
  return plain.replace(UNSPACED, pairs).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
}

/** 32-bit FNV-1a. It tells texts apart and guards nothing. Stored encodedIds hold these, so it never changes. */
export function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** Scripts without letter case mostly have no spaces either, so any place is a word's edge there. */
const WORD_CHARACTER = /[\p{Cased}\p{N}]/u;
const JOINED_BEFORE = /[\p{Cased}\p{N}][-.,_+@/:][\p{Cased}\p{N}]$/u;
const JOINED_AFTER = /^[\p{Cased}\p{N}][-.,_+@/:][\p{Cased}\p{N}]/u;

/** Whether the part is only a piece of a code, an address or an amount, with these texts on either side of it. */
function isPiece(before: string, part: string, after: string): boolean {
  if (!/[\d@]/.test(part)) return false;
  const isPrefixed = /^\d/.test(part) && /\p{L}-$/u.test(before);
  const isFileName = !part.includes("@") && /^\.[a-z][a-z\d]{1,3}\b/.test(after);
  const isMonth = /^\d{4}-\d\d$/.test(part);
  return (
    (JOINED_BEFORE.test(before + part.charAt(0)) && !isPrefixed) ||
    (JOINED_AFTER.test(part.slice(-1) + after) && !isFileName && !isMonth)
  );
}

/** Whether this span of the text is whole words. */
export function isWholeAt(text: string, start: number, end: number): boolean {
  const isInsideWord = (at: number): boolean =>
    WORD_CHARACTER.test(text.charAt(at - 1)) && WORD_CHARACTER.test(text.charAt(at));
  if (isInsideWord(start) || isInsideWord(end)) return false;
  return !isPiece(text.slice(Math.max(0, start - 2), start), text.slice(start, end), text.slice(end, end + 6));
}

/** Where the words first stand whole, or -1. Both texts are folded already. */
export function findWords(text: string, words: string, from = 0): number {
  let at = words ? text.indexOf(words, from) : -1;
  while (at >= 0 && !isWholeAt(text, at, at + words.length)) at = text.indexOf(words, at + 1);
  return at;
}

/** "INV-1" is in "Download INV-1" and "INV-1.pdf", but not in "INV-10" or "INV-1-B". */
export const hasWords = (text: string, words: string): boolean => findWords(fold(text), fold(words)) >= 0;

export function shareWord(first: string, second: string): boolean {
  return !new Set(wordsOf(first)).isDisjointFrom(new Set(wordsOf(second)));
}

export const wordList = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));
