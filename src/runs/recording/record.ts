// Makes a script of what a session or a run did. It is a pure function of the journal.
import { TillerError } from "../../protocol/errors.ts";
import type { Example, JournalEntry } from "../../protocol/journal.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { RecordedScript } from "../../protocol/runs.ts";
import type { ScriptItem } from "../../protocol/script.ts";
import { type BrowserOptions, browserOptions } from "../../protocol/session.ts";
import type { Variables } from "../../protocol/verbs.ts";
import { allItems, placeItems } from "../script.ts";
import { flattenInputs, type Input, Inputs, variableOf } from "./inputs.ts";
import { rollList } from "./roll-lists.ts";
import { findSignIn } from "./sign-in.ts";
import { isSameElement, tidyJournal } from "./tidy.ts";
import { type Recorded, textsPutIn, toItems } from "./to-items.ts";

/** These follow from the steps, or belong to one session alone. */
const NOT_CARRIED = ["url", "ttl_seconds", "allow_risks", "credential_ids", "file_ids"];

function carriedOptions(options: Example["options"]): Partial<BrowserOptions> {
  const defaults: Record<string, unknown> = browserOptions.parse({});
  const differs = ([name, value]: [string, unknown]): boolean =>
    name in browserOptions.shape &&
    !NOT_CARRIED.includes(name) &&
    JSON.stringify(value) !== JSON.stringify(defaults[name]);
  return Object.fromEntries(Object.entries(options).filter(differs));
}

/** A job that began in a browser that was open already starts on the page where it found that. */
function fromItsStart(entries: JournalEntry[]): JournalEntry[] {
  const [first] = entries;
  if (!first || first.step.type === "navigate" || !first.url.startsWith("http")) return entries;
  return [
    {
      ...first,
      step: { type: "navigate", url: first.url },
      reading: undefined,
      aftermath: undefined,
      hasWritten: false,
      risks: [],
    },
    ...entries,
  ];
}

/** Short values count only in a second pass, and only if the first found them nowhere else. */
export function recordSteps(example: Example, given: Input[]): { steps: Recorded[]; inputs: Inputs } {
  const entries = fromItsStart(tidyJournal(example.entries));
  const results = entries.flatMap(({ reading }) =>
    reading?.text && reading.item.as ? { name: `outputs.${reading.item.as}`, value: reading.text } : [],
  );
  const [all, typed] = [[...given, ...results], textsPutIn(entries)];
  const first = new Inputs(all, typed);
  toItems(entries, first);
  const inputs = new Inputs(
    all,
    typed,
    given.filter((input) => !first.used.has(input)),
  );
  return { steps: toItems(entries, inputs), inputs };
}

const itemsOf = (steps: Recorded[]): ScriptItem[] =>
  steps.flatMap(({ item, proof = [], waits = [] }) => [item, waits, proof].flat());

/** With the sign-in under an `if`, where anything follows it. */
export function withSignInSkipped(steps: Recorded[], startUrl: string | undefined): ScriptItem[] {
  const signIn = findSignIn(steps.map(({ entry }) => entry));
  if (!signIn) return itemsOf(steps);
  const [before, own, after] = [
    steps.slice(0, signIn.start),
    steps.slice(signIn.start, signIn.end + 1),
    steps.slice(signIn.end + 1),
  ];
  const targets = own.flatMap(
    ({ item }) =>
      item.target ?? (item.action?.fields as ScriptItem[] | undefined)?.flatMap(({ target }) => target ?? []) ?? [],
  );
  const [first] = targets;
  if (after.length === 0 || !first) {
    const field = targets.findLast(({ role }) => role === "textbox");
    const hasProof = own.at(-1)?.proof !== undefined || !field;
    return [...itemsOf(steps), ...(hasProof ? [] : [{ expect: { target: field, absent: true } }])];
  }
  // A browser that is signed in may be shown another page than the one that signing in leads to.
  const landing = own.at(-1)?.entry.aftermath?.url ?? "";
  const isPlain =
    /^https?:\/\/[^/]+\/[^\d?{]*$/.test(landing) && landing !== startUrl && after[0]?.entry.step.type !== "navigate";
  const otherwise = isPlain ? [{ action: { type: "navigate", url: landing } }] : undefined;
  const branch = {
    if: { target: { ...first, ...(first.role === "link" && { exact: true }) } },
    // biome-ignore lint/suspicious/noThenProperty: the language's own word
    then: own.map(({ item }) => item),
    else: otherwise,
  };
  return [...itemsOf(before), branch, ...itemsOf(after)];
}

function withLoops(items: ScriptItem[], given: Variables, warnings: string[]): ScriptItem[] {
  return Object.entries(given).reduce((script, [name, value]) => {
    if (!Array.isArray(value) || !JSON.stringify(script).includes(`{{${name}[`)) return script;
    const rolled = rollList(script, name, value.length);
    if (!rolled)
      warnings.push(
        `The steps for the entries of {{${name}}} could not be made one loop, so the script takes its first ${value.length} and no more.`,
      );
    return rolled ?? script;
  }, items);
}

function doubtsAbout(script: ScriptItem[], steps: Recorded[]): string[] {
  const placed = allItems(placeItems(script));
  return steps.flatMap(({ item, doubts }) => {
    const path =
      placed.find((each) => each.item === item)?.path ?? (item.action?.url ? "The url" : "A step of the loop");
    return doubts.map((doubt) => `${path} ${doubt}.`);
  });
}

/** A refusal that was put right by another try was a slip. Any other may have been a part of the job. */
function doubtsAboutRefusals(entries: JournalEntry[]): string[] {
  const lastTry = entries.findLast(({ fate, hasWritten }) => hasWritten || fate === "rejected");
  if (lastTry?.fate === "rejected")
    return ["The site turned down the example's last attempt, which was left out. The job may not be whole."];
  const isAnswered = (entry: JournalEntry, index: number): boolean => {
    const next = entries[index + 1];
    return (
      entry.fate === "rejected" &&
      next?.hasWritten === true &&
      next.step.type === "click" &&
      !isSameElement(entry, next)
    );
  };
  return entries
    .filter(isAnswered)
    .map(
      ({ step }) =>
        `The site turned down a ${step.type}, which was left out. If the next step answered that refusal, as with "Overwrite", the script will stop there.`,
    );
}

export function recordScript(example: Example, given: Variables = {}): RecordedScript {
  const flat = flattenInputs(given);
  const { steps, inputs } = recordSteps(example, flat);
  const [first, ...rest] = steps;
  const url = first?.entry.step.type === "navigate" && rest.length > 0 ? String(first.item.action?.url) : undefined;
  const warnings: string[] = [];
  const items = withSignInSkipped(url ? rest : steps, url);
  // What the first page showed a signed-out visitor, it may not show one who is signed in.
  if (url && !items.some((item) => item.if)) items.unshift(...(first?.waits ?? []));
  const script = withLoops(items, given, warnings);
  const placed = allItems(placeItems(script));
  if (placed.length === 0) throw new TillerError("conflict", "Nothing has been done that a script could repeat.");
  if (placed.length > LIMITS.runSteps)
    throw new TillerError(
      "too_large",
      `The job has ${placed.length} steps, and a script holds ${LIMITS.runSteps}. Record it in parts.`,
    );

  const lastChange = steps.findLast(({ entry }) => entry.hasWritten) ?? steps.at(-1);
  const isProved = lastChange?.proof || script.at(-1)?.expect || steps.at(-1)?.entry.reading;
  const isDoubted = steps.some(({ entry }) => entry.isDoubted);
  warnings.push(
    ...flat
      .filter((input) => !inputs.used.has(input))
      .map((input) => `The input ${variableOf(input)} was never used, so the script does the same whatever its value.`),
    ...Array.from(
      inputs.confused,
      (names) => `${names} had the same value, so check that each stands in its own place.`,
    ),
    ...doubtsAbout(script, steps),
    ...example.entries
      .filter(({ fate }) => fate === "broken")
      .map(({ step }) => `A ${step.type} failed part of the way and was left out, though it may have had an effect.`),
    ...doubtsAboutRefusals(example.entries),
    ...(isDoubted ? ["The site may have turned down a step of the example. Check that the job was done."] : []),
    ...(isProved ? [] : ['The example showed no confirmation, so nothing proves the job. Add an "expect".']),
  );
  const entries = steps.map(({ entry }) => entry);
  const listed = (ids: string[]): string[] | undefined => (ids.length > 0 ? [...new Set(ids)] : undefined);
  const run = {
    url,
    ...carriedOptions(example.options),
    credential_ids: listed(entries.flatMap(({ credentialIds }) => credentialIds)),
    file_ids: listed(entries.flatMap(({ step }) => (step.file_ids as string[] | undefined) ?? [])),
    // What the site did not hold against the example's steps, it must not hold against a replay's.
    on_doubt: isDoubted ? undefined : "fail",
    script,
  };
  return JSON.parse(JSON.stringify({ run, warnings: [...new Set(warnings)] }));
}
