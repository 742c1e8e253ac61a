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
