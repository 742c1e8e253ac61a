// The script language: targets, conditions and items.

import { z } from "zod";
import { extractRequest } from "./extract.ts";
import { choice, lowerTrimmed } from "./input.ts";
import { LIMITS } from "./limits.ts";
import { GATE_RISKS, type GateRisk } from "./session.ts";
import { actRequest } from "./verbs.ts";
import { askRequest } from "./waiting.ts";

const targetText = z.string().trim().min(1).max(500);

export const runTarget = z
  .strictObject({
    role: z.string().trim().toLowerCase().min(1).max(50).optional(),
    name: targetText
      .optional()
      .describe(
        "The whole name, in which * before a word stands for a count; for a link that merely navigates, whole words of it will do",
      ),
    row: z
      .union([targetText, z.array(targetText).min(1).max(5)])
      .optional()
      .describe("Words in the row, list item or card around the element; of a list, all"),
    row_match: choice(["words", "cell", "first_cell"])
      .optional()
      .describe("Whether row is any words there (default), a whole cell, or the row's first cell"),
    nth: z.int().min(1).optional().describe("Which of several matches, counting from 1"),
    of: z.int().min(1).optional().describe("With nth: how many matches there must be"),
    contains: z.boolean().optional().describe("Lets name be whole words of a longer name"),
    exact: z.boolean().optional().describe("Match only the whole name of a link too"),
  })
  .refine(({ role, name }) => role || name, "give a role, a name or both")
  .refine(({ nth = 0, of }) => !of || (nth > 0 && nth <= of), '"of" needs an "nth" that is no larger');
export type RunTarget = z.output<typeof runTarget>;

const STATES = [
  ...["checked", "unchecked", "mixed", "enabled", "disabled", "expanded", "collapsed", "selected", "unselected"],
  ...["pressed", "unpressed", "readonly", "required", "invalid", "valid", "current", "visible"],
] as const;

const waitMs = z.int().min(0).max(120_000).optional();

export const condition = z
  .strictObject({
    target: runTarget.optional(),
    text: z
      .string()
      .trim()
      .min(1)
      .max(2000)
      .optional()
      .describe("Whole words of the target, or else of the page; * stands for any text"),
    url: z.string().trim().min(1).max(2000).optional().describe("A part of the address; * stands for any text"),
    value: z
      .union([z.string().max(LIMITS.typedChars), z.number()])
      .optional()
      .describe("All that the target holds"),
    state: choice(STATES).optional(),
    download: z.boolean().optional().describe("The last action has started a download"),
    absent: z.boolean().optional().describe("The target or the text must not be there; without those, the url"),
    timeout_ms: waitMs,
  })
  .refine(({ target, text, url, download }) => target || text || url || download, 'give "target", "text" or "url"')
  .refine(({ target, value, state }) => target || (value ?? state) === undefined, '"value" and "state" need a "target"')
  .meta({ id: "Condition" });
export type Condition = z.output<typeof condition>;

/** Only its outer shape: the action's own declaration checks the rest. */
const scriptAction = z
  .looseObject({ type: z.preprocess(lowerTrimmed, z.string()), target: runTarget.optional() })
  .describe("An action's body without frame_id");

export const ITEM_KINDS = ["act", "extract", "action", "read", "ask", "expect", "if", "repeat", "for_each"] as const;

export interface ScriptItem {
  act?: z.output<typeof actRequest>;
  extract?: z.output<typeof extractRequest>;
  action?: z.output<typeof scriptAction>;
  read?: RunTarget;
  ask?: z.output<typeof askRequest>;
  expect?: Condition;
  if?: Condition;
  then?: ScriptItem[];
  else?: ScriptItem[];
  repeat?: { steps: ScriptItem[]; while?: RunTarget; next?: RunTarget; max?: number };
  for_each?: { target?: RunTarget; items?: string; as?: string; steps: ScriptItem[] };
  target?: RunTarget;
  known_by?: string[];
  optional?: boolean;
  as?: string;
  allow_risks?: GateRisk[];
  timeout_ms?: number;
}

const branch: z.ZodType<ScriptItem[]> = z.lazy(() => z.array(scriptItem).max(LIMITS.runSteps));

export const script: z.ZodType<ScriptItem[]> = z.lazy(() =>
  z.array(scriptItem).min(1).max(LIMITS.runSteps, `a run has ${LIMITS.runSteps} steps at most; use a loop`),
);

const repeat = z
  .strictObject({
    steps: script,
    while: runTarget.optional().describe("Before each pass: go on only if this is present and enabled"),
    next: runTarget.optional().describe("After each pass: click this and go on, if it is present and enabled"),
    max: z.int().min(1).max(LIMITS.runSteps).optional().describe("The most passes to make"),
  })
  .refine((loop) => loop.while || loop.next || loop.max, 'give "while", "next" or "max"');

const forEach = z
  .strictObject({
    target: runTarget.optional().describe("Once for each enabled match"),
    items: targetText.optional().describe("Once for each entry of this list, such as {{lines}}"),
    as: z
      .string()
      .trim()
      .regex(/^\p{L}[\p{L}\p{N}_-]{0,63}$/u, "expected one word that starts with a letter")
      .optional()
      .describe('The variable that holds the entry; "item" by default'),
    steps: script,
  })
  .refine(({ target, items }) => !target !== !items, 'give exactly one of "target" and "items"')
  .refine(({ items, as }) => items || !as, '"as" names an entry of "items"');

export const scriptItem: z.ZodType<ScriptItem> = z
  .strictObject({
    act: actRequest.optional(),
    extract: extractRequest.optional(),
    action: scriptAction.optional(),
    read: runTarget.optional().describe("Gives this element's value, or else its text"),
    ask: askRequest.optional().describe("Waits for a person's answer, which `as` names"),
    expect: condition.optional(),
    if: condition.optional(),
    // biome-ignore lint/suspicious/noThenProperty: the language's own word, and a list is not callable
    then: branch.optional(),
    else: branch.optional(),
    repeat: repeat.optional(),
    for_each: forEach.optional(),
    target: runTarget.optional().describe("The action's element, in place of a ref"),
    known_by: z
      .array(targetText)
      .max(8)
      .optional()
      .describe("What the markup called the target, such as id=save. It backs up a rename, and finds nothing alone"),
    optional: z.boolean().optional().describe("Go on if this item cannot be done"),
    as: z
      .string()
      .trim()
      .regex(/^\p{L}[\p{L}\p{N}_ .-]{0,63}$/u, "expected a name of up to 64 characters that starts with a letter")
      .optional()
      .describe("Keeps the result in `outputs` under this name"),
    allow_risks: z.array(choice(GATE_RISKS)).max(16).optional().describe("Lifts these for this item alone"),
    timeout_ms: waitMs.describe("How long to wait for the target or the condition"),
  })
  .refine(
    (item) => ITEM_KINDS.filter((kind) => item[kind]).length === 1,
    `give exactly one of ${ITEM_KINDS.join(", ")}`,
  )
  .refine((item) => !item.if === !(item.then ?? item.else), '"if" goes with "then" or "else"')
  .meta({ id: "ScriptItem" });
