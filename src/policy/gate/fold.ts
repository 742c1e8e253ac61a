// The one spelling in which the gate compares text.

const LONGEST_TEXT = 1000;

const CURRENCY_CODES =
  "usd|eur|gbp|chf|cad|aud|mxn|brl|inr|jpy|cny|krw|sek|nok|dkk|pln|czk|huf|ron|uah|rub|idr|vnd|thb|ils|aed|sar";
const CURRENCY_WORDS = "btc|eth|usd[ct]|dollars?|euros?|kr|zł|kc|ft|lei|tl|đ|руб|грн|лв|ريال|درهم|تومان";
const AMOUNT = new RegExp(
  `(?:(?:\\br)?\\p{Sc}|\\b(?:${CURRENCY_CODES}|kr|rp|rs)\\.?) ?\\p{Nd}(?:[\\p{Nd}.,]*\\p{Nd})?|` +
    `\\p{Nd}[\\p{Nd}.,]{0,20} ?(?:(?:us|mx)?\\p{Sc}|[元円원]|บาท|(?:${CURRENCY_CODES}|${CURRENCY_WORDS})(?![\\p{sc=Latin}\\p{sc=Cyrillic}]))`,
  "gu",
);

function plain(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\u064b-\u0652]|\p{Default_Ignorable_Code_Point}/gu, "")
    .normalize("NFC")
    .toLowerCase()
    .replaceAll("’", "'")
    .replaceAll("ı", "i")
    .replace(/\s+/g, " ")
    .replace(/(?<=^\P{L}*\p{sc=Han}) (?=\p{sc=Han} ?$)/u, "");
}

/** Lower case, without accents, and with "¤" for each amount of money. */
export const fold = (text: string): string => plain(text.slice(0, LONGEST_TEXT)).replace(AMOUNT, "¤").trim();

export const amountsIn = (text: string): string[] => plain(text).match(AMOUNT) ?? [];

/** Without the icons and punctuation at its ends. */
export function trimmed(text: string): string {
  return text.match(/[\p{L}\p{N}¤](?:.*[\p{L}\p{N}¤])?\p{M}*/u)?.[0] ?? "";
}

export const wordsOf = (folded: string): string[] => folded.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** "^ delete the file $": a whole word, a stem and a first or last word can then each be found as a substring. */
export const padded = (folded: string): string => `^ ${wordsOf(folded).join(" ")} $`;

export const sentencesOf = (prose: string): string[] => prose.split(/[?؟]|[.!](?: |$)|[。।]/);

/** "deleteButton" and "/posts/3/delete.php" as words. */
export function codeWords(code: string): string {
  const spaced = code
    .slice(-500)
    .replace(/\.(php|aspx?|html?)$/, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2");
  return spaced
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ")
    .trim();
}
