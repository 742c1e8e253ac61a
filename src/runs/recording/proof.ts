// The condition that proves a step: what confirmed it in the example, made general.
import { toneOfWords } from "../../outcome/wording.ts";
import type { JournalEntry, NewText } from "../../protocol/journal.ts";
import type { Condition, RunTarget } from "../../protocol/script.ts";
import { shareWord, wordsOf } from "../../text/words.ts";
import { addressHas } from "../steps/sought-text.ts";
import { escapeBraces, type Input, type Inputs, inputsIn, variableOf } from "./inputs.ts";

const LONGEST_PROOF = 160;
/** More new texts than these are a new view, in which no single one is the answer. */
const FEW_TEXTS = 3;
const UNDER_WAY = /(…|\.\.\.)$/;
const QUOTED = /“[^”]*”|„[^“”]*[“”]|«[^»]*»|"[^"]*"|「[^」]*」|(?<![\p{L}\p{N}])['‘][^'’]*['’](?![\p{L}\p{N}])/gu;
/** A count decides the form of the words after it: "1 order was", "2 orders were". */
const COUNT =
  /(?:\b[Tt]here (?:is|are) |(?<=^|\s)(?<!\p{Lu}\S*\s)|(?<=\())\d{1,3} (?!\p{Ll}+ed\b)\S+( (was|were|is|are|has|have|wurden?|a|ont|ha|han)\b)?/gu;
/** Sites word one result in several ways: "created and published", "has been published". */
const LEAD_UP = /(?<=[\ue000-\uf8ff]\p{P}? )(has been|\p{Ll}+ed and) (?=\p{Ll}+ed\b)/gu;
/** Of "message 1 created, issue 7 created", the first part may be missing next time. */
const EARLIER_RESULT = /^.*\b(\p{Ll}+ed)\b\P{L}+(?=.*\b\1\b)/u;
/** What is left of "3 minutes ago" or "1 out of 9". */
const isScraps = (text: string): boolean => !/\p{L}{4}|[^\P{L}\p{sc=Latin}]/u.test(text);
const FILE_NAME = /\.(?!html?$|php$|aspx?$|jsp$)[a-z\d]{2,5}$/i;
/** Stand for the variables while the rest of a text is made general. They are in Unicode's private area. */
const FIRST_MARK = 0xe000;
const MARK = /[\ue000-\uf8ff]/gu;

export interface ProofContext {
  inputs: Inputs;
  /** Texts of the rows that the job chose, which differ from record to record. */
  recordTexts: string[];
  /** The targets of earlier steps, by the title of their rows. */
  rowTargets: Map<string, RunTarget>;
  /** No later step will fail if this one did not get through. */
  isLast: boolean;
}

/** Pages format numbers, dates and long texts in their own way, so another value may not come back as it was typed. */
const comesBackAsTyped = ({ value }: Input): boolean =>
  /\p{L}/u.test(value) && !/^\d|\n|:\/\//.test(value) && value.length <= 60;

/** With variables for the inputs, and a star for whatever else may differ next time. Undefined if nothing is left. */
export function generalText(
  text: string,
  { inputs, recordTexts }: Pick<ProofContext, "inputs" | "recordTexts">,
): string | undefined {
  const parts = inputs.split(text.replace(MARK, ""));
  const found = inputsIn(parts);
  const markOf = (input: Input): string =>
    comesBackAsTyped(input) || /^\d{3,}$/.test(input.value)
      ? String.fromCodePoint(FIRST_MARK + found.indexOf(input))
      : "*";
  const marked = parts.map((part) => (typeof part === "string" ? part : markOf(part))).join("");
  const isTitleCase = !/(^|\s)\p{Ll}{4}/u.test(marked);
  const general = recordTexts
    .reduce((left, data) => (data.length > 3 && !toneOfWords(data) ? left.replaceAll(data, "*") : left), marked)
    .replace(QUOTED, (quoted) =>
      /^.[\ue000-\uf8ff].$/u.test(quoted) ? quoted : `*${quoted.match(MARK)?.join("*") ?? ""}*`,
    )
    .replace(EARLIER_RESULT, "")
    .replace(COUNT, "*")
    .replace(LEAD_UP, "* ")
    .replace(/[^\s\ue000-\uf8ff]*[\d@][^\s\ue000-\uf8ff]*/gu, "*")
    .replace(/(?<=[^.!?:\s]\s+)\p{Lu}\p{L}*/gu, (word) => (isTitleCase || toneOfWords(word) ? word : "*"))
    .replace(/\*([\s\p{P}]*\*)+/gu, "*")
    .replace(/^[\s*\p{P}]*\*\s*|\s*\*[\s*\p{P}]*$/gu, "");
  // What follows the first sentence is mostly advice, or a button's label.
  const [first = ""] = general.split(/(?<=[.!?。])\s/u);
  const kept = (toneOfWords(first) === "success" || general.length > LONGEST_PROOF ? first : general).replace(
    /[\s.!。×✕]+$/u,
    "",
  );
  if (!/\p{L}{2}|[\ue000-\uf8ff]/u.test(kept) || kept.length > 2 * LONGEST_PROOF) return undefined;
  if (/\d/.test(text) && found.length === 0 && isScraps(kept)) return undefined;
  return escapeBraces(kept).replace(MARK, (mark) =>
    variableOf(found[(mark.codePointAt(0) ?? 0) - FIRST_MARK] as Input),
  );
}

function fromText(text: string | undefined, context: ProofContext): Condition | undefined {
  const general = text && generalText(text, context);
  return general ? { text: general } : undefined;
}

/** A row may rightly come to say "Rejected". A message or a line that says so proves nothing. */
const mayProve = (text: string): boolean => !UNDER_WAY.test(text) && toneOfWords(text) !== "error";

function fromMessages(messages: string[], context: ProofContext): Condition | undefined {
  const ended = messages.filter(mayProve);
  const namesInput = (text: string): boolean => inputsIn(context.inputs.split(text)).length > 0;
  return fromText(ended.findLast((text) => toneOfWords(text) === "success") ?? ended.findLast(namesInput), context);
}

/** The new record's own name, where the page had none before. A heading says so best. */
function fromEcho(gained: NewText[], { inputs }: ProofContext): Condition | undefined {
  const echoes = gained
    .filter(({ echoes }) => echoes)
    .toSorted((one, other) => Number(other.role === "heading") - Number(one.role === "heading"));
  const input = echoes
    .flatMap((each) => each.echoes ?? [])
    .flatMap((text) => inputsIn(inputs.split(text)))
    .find((each) => comesBackAsTyped(each) && inputs.used.has(each));
  return input && { text: variableOf(input) };
}

/** A chosen row that now says something else, such as "Shipped". */
function fromRow(gained: NewText[], context: ProofContext): Condition | undefined {
  for (const { text, row } of gained) {
    const title = row && context.inputs.whole(row.title);
    const proof = title && fromText(text, context);
    if (row && title && proof)
      return { target: { role: row.role, row: variableOf(title), row_match: "cell" }, ...proof };
  }
  return undefined;
}

function fromAddress(
  { url: before, aftermath }: JournalEntry,
  { inputs, recordTexts }: ProofContext,
): Condition | undefined {
  const after = URL.parse(aftermath?.url ?? "");
  const headings = aftermath?.gained.filter(({ role }) => role === "heading").map(({ text }) => text) ?? [];
  const data = [...inputs.all.map(({ value }) => value), ...recordTexts];
  const varies = (segment: string, index: number): boolean =>
    /[\d%]/.test(segment) ||
    FILE_NAME.test(segment) ||
    [...data, ...(index > 1 ? headings : [])].some((text) => shareWord(text, segment));
  const path = `${after?.pathname ?? ""}${after?.hash.startsWith("#/") ? after.hash.split("?")[0] : ""}`;
  const url = path
    .split("/")
    .map((segment, index) => (varies(segment, index) ? "*" : segment))
    .join("/");
  return /\p{L}/u.test(url) && !addressHas(before, url.split("*")) ? { url } : undefined;
}

const isShort = (text: string): boolean => text.length <= LONGEST_PROOF;

/** Of several results in a row, as with `EARLIER_RESULT`, the last. */
function goodNewsAmong(texts: NewText[]): string | undefined {
  const [first, ...others] = texts.filter(
    ({ text, role }, index) =>
      isShort(text) && toneOfWords(text) === "success" && (role === "heading" || index < 2 * FEW_TEXTS),
  );
  const lastWord = ({ text }: NewText): string | undefined => wordsOf(text).at(-1);
  return (
    first && (others.findLast((each) => each.role === first.role && lastWord(each) === lastWord(first)) ?? first).text
  );
}

export function proofOf(entry: JournalEntry, context: ProofContext): Condition | undefined {
  if (!entry.aftermath) return undefined;
  const { messages, gained, gone, hasDownload } = entry.aftermath;
  if (hasDownload) return { download: true };
  const plain = gained.filter(({ row, text, isRecount }) => !row && !isRecount && mayProve(text));
  const [goneTarget] = gone.flatMap((title) => context.rowTargets.get(title) ?? []);
  const strong =
    fromMessages(messages, context) ??
    fromText(goodNewsAmong(plain), context) ??
    fromEcho(gained, context) ??
    (goneTarget && { target: goneTarget, absent: true });
  if (strong || !context.isLast) return strong;
  return (
    fromRow(gained, context) ??
    fromText(messages.findLast(mayProve), context) ??
    (plain.length <= FEW_TEXTS ? fromText(plain.findLast(({ text }) => isShort(text))?.text, context) : undefined) ??
    fromAddress(entry, context)
  );
}
