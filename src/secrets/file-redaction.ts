// Takes secrets out of a text file as it streams past, leaving every other byte as it is.
import { Buffer } from "node:buffer";
import { Redactor, type Secret } from "./redactor.ts";

/** Anything shorter could be the file's own data. */
const SHORTEST_SECRET = 8;
/** The most that any spelling of one UTF-16 unit takes. */
const LONGEST_SPELLING = 16;

const TEXT_TYPE = /^text\/|json|xml|javascript|yaml|urlencoded/i;
const TEXT_NAME = /\.(txt|csv|tsv|log|json|xml|html?|md|ya?ml|ini|conf|env)$/i;

export const isTextFile = (contentType: string, filename: string): boolean =>
  (TEXT_TYPE.test(contentType) && !contentType.includes("openxml")) || TEXT_NAME.test(filename);

export async function* redactStream(
  body: AsyncIterable<Uint8Array>,
  secrets: readonly Secret[],
): AsyncGenerator<Uint8Array> {
  const distinctive = secrets.filter(({ value }) => value.length >= SHORTEST_SECRET);
  if (distinctive.length === 0) return yield* body;
  const redactor = new Redactor(distinctive);
  const heldBack = LONGEST_SPELLING * Math.max(...distinctive.map(({ value }) => value.length));
  let tail = "";
  // Latin-1 maps bytes to characters one to one, and the redactor knows how UTF-8 looks when read that way.
  for await (const chunk of body) {
    const text = redactor.redact(tail + Buffer.from(chunk).toString("latin1"));
    tail = text.slice(-heldBack);
    yield Buffer.from(text.slice(0, -heldBack), "latin1");
  }
  yield Buffer.from(tail, "latin1");
}
