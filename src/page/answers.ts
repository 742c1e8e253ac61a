// Answers go as one string of JSON, which the protocol passes on far faster than an object. A large value stays here
// until the session object has room for it.
import { packLines } from "../protocol/packed-lines.ts";
import type { PageAnswer, PageLine, SentValue } from "./contract.ts";

const LARGEST_SENT_AT_ONCE = 200_000;
/** Longer than a call, whose end nobody tells the page of. */
const KEPT_MS = 60_000;

const held = new Map<number, string>();
let lastId = 0;

function toSent(value: unknown, isReading: boolean): SentValue<unknown> {
  const { lines } = Object(value) as { lines?: PageLine[] };
  return isReading && lines ? { value: { ...Object(value), lines: [] }, lines: packLines(lines) } : { value };
}

export function writeAnswer({ value, ...news }: PageAnswer<unknown>, isReading: boolean): string {
  const json = JSON.stringify(toSent(value, isReading));
  if (json.length <= LARGEST_SENT_AT_ONCE) return `${JSON.stringify(news).slice(0, -1)},"sent":${json}}`;
  const id = ++lastId;
  held.set(id, json);
  setTimeout(() => held.delete(id), KEPT_MS);
  return JSON.stringify({ ...news, held: { id, chars: json.length } });
}

export function takeHeld(id: number): string | undefined {
  const json = held.get(id);
  held.delete(id);
  return json;
}
