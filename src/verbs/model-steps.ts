// The steps in a model's reply. One flat shape is asked for, and the shapes that models drift into are read too.
import { z } from "zod";
import type { Control, PageControls } from "../element/controls.ts";
import { hasState } from "../protocol/tree.ts";
import { MAX_STEPS, STEP_ACTIONS, type StepAction, type StepOptions, stepOptions } from "../protocol/verbs.ts";
import { fold } from "../text/words.ts";
import { naturalAction } from "./candidates.ts";

/** A reply has one value for each step, so what would take a second is an action of its own. */
const MODEL_ACTIONS = [...STEP_ACTIONS, "uncheck", "double_click", "right_click"] as const;
type ModelAction = (typeof MODEL_ACTIONS)[number];

const SYNONYMS = new Map<string, ModelAction>([
  ["tap", "click"],
  ["doubleclick", "double_click"],
  ["dblclick", "double_click"],
  ["rightclick", "right_click"],
  ["fill", "type"],
  ["input", "type"],
  ["choose", "select"],
  ["selectoption", "select"],
  ["key", "press"],
  ["presskey", "press"],
  ["goto", "navigate"],
]);
const LIST_KEYS = ["steps", "actions", "candidates", "elements", "plan", "refs"];
const REF_KEYS = ["ref", "element", "elementId", "target", "id", "encodedId"];
const ACTION_KEYS = ["action", "method", "type"];
const VALUE_KEYS = ["value", "text", "values", "option", "key", "url", "arguments"];
const TOGGLES = ["checkbox", "switch", "radio", "menuitemcheckbox", "menuitemradio"];
const CHOICES = [...TOGGLES, "option", "tab", "menuitem", "link", "treeitem"];

const UNKNOWN_REF = "ref must be the ref of a control on the page";

export const ELEMENT_ACTIONS: readonly StepAction[] = ["click", "type", "select", "upload", "check", "drag"];

export interface ModelStep extends StepOptions {
  action: StepAction;
  control?: Control;
  value?: string;
  /** Where a drag ends. */
  to?: Control;
  /** The model left it out, as the field is right already. */
  ensures?: boolean;
}

export interface ModelReply {
  steps: ModelStep[];
  /** Nothing is left to do after these steps. */
  done: boolean;
  /** Words of the page that show it, where they were asked for. */
  evidence?: string;
}

/** A server that enforces this keeps a model from the actions in `without`, and from listing steps for ever. */
export function replyJsonSchema(extraProperties: Record<string, object> = {}, without: string[] = []): object {
  const actions = MODEL_ACTIONS.filter((action) => !without.includes(action));
  const step = {
    type: "object",
    properties: { action: { type: "string", enum: actions }, ref: { type: "string" }, value: { type: "string" } },
    required: ["action", "ref", "value"],
    additionalProperties: false,
  };
  const properties = { steps: { type: "array", items: step, maxItems: MAX_STEPS }, ...extraProperties };
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

function field(holder: unknown, keys: readonly string[]): unknown {
  if (typeof holder !== "object" || holder === null) return undefined;
  return keys.map((key) => Reflect.get(holder, key)).find((value) => value !== undefined && value !== null);
}

function textOf(value: unknown): string | undefined {
  if (Array.isArray(value)) return textOf(value[0]);
  return value === undefined || typeof value === "object" ? undefined : String(value);
}

function findControl(page: PageControls, written: string): Control | undefined {
  const number = /^\W*(?:ref\W*)?e(\d+)\b|^(\d+)$/i.exec(written);
  if (number) return page.withRef(`e${number[1] ?? number[2]}`);
  const named = page.all.filter(({ line }) => written && fold(line.name) === fold(written));
  return named.length === 1 ? named[0] : undefined;
}

/** Models say "select" of a radio button, "click" of an option in a list, and "press" of a button. */
function fitToControl(action: ModelAction, control: Control, value: string | undefined): ModelStep {
  const { role, options } = control.line;
  if (action === "check" || action === "uncheck") {
    return {
      action: "click",
      control,
      checked: TOGGLES.includes(role) || hasState(control.line, "pressed") ? action === "check" : undefined,
    };
  }
  if (action === "double_click") return { action: "click", control, count: 2 };
  if (action === "right_click") return { action: "click", control, button: "right" };
  const held = action === "click" && value !== control.name && /^(shift|control|alt|meta)$/i.test(value ?? "");
  if (held) return { action: "click", control, modifiers: [String(value)] };
  if (options && value && (action === "click" || action === "type")) return { action: "select", control, value };
  if (action === "select" && CHOICES.includes(role)) return fitToControl("check", control, undefined);
  const namesNoKey = !value || fold(value) === fold(control.line.name);
  if (action === "click" || (action === "press" && namesNoKey && naturalAction(control.line) === "click")) {
    return { action: "click", control };
  }
  if (action === "navigate" && role === "link" && (!value || value === control.line.href)) {
    return { action: "click", control };
  }
  return action === "navigate" || action === "wait" || action === "pdf"
    ? { action, value }
    : { action, control, value };
}

function readDrag(page: PageControls, control: Control, value = ""): ModelStep | string {
  const [, position, ref = ""] = /^\s*(?:(before|after)\s+|(?:on|to|onto)\s+)?(.*)$/is.exec(value) ?? [];
  const to = findControl(page, ref.trim());
  if (!to || to === control) return "drag needs the ref of another control as its value";
  return { action: "drag", control, to, position: stepOptions.shape.position.parse(position) };
}

/** The step, or what is wrong with it. */
function readStep(page: PageControls, item: unknown): ModelStep | string {
  const ref = (textOf(typeof item === "object" ? field(item, REF_KEYS) : item) ?? "").trim();
  const control = findControl(page, ref);
  const value = textOf(field(item, VALUE_KEYS));
  const word = textOf(field(item, ACTION_KEYS))
    ?.toLowerCase()
    .replace(/[^a-z]/g, "");
  const action = word
    ? (MODEL_ACTIONS.find((known) => known === word) ?? SYNONYMS.get(word))
    : control && naturalAction(control.line);
  if (word && !action) return `action must be one of ${MODEL_ACTIONS.join(", ")}`;
  if (action === "drag" && control) return readDrag(page, control, value);
  if (action && control) return fitToControl(action, control, value);
  const isForPage = action === "navigate" || action === "wait" || action === "scroll" || action === "pdf";
  if (isForPage || (action === "press" && !/^e\d+$/.test(ref))) return { action, value };
  return UNKNOWN_REF;
}

/**
 * Two clicks in a row on one box would leave it as it was, and be reported as a success. Enter on a button that was
 * just clicked would set it off twice.
 */
function withoutUndoing(steps: ModelStep[]): ModelStep[] {
  return steps.filter(({ action, control, checked, value }, index) => {
    const previous = steps[index - 1];
    if (previous?.action !== "click" || previous.control !== control) return true;
    const role = control?.line.role ?? "";
    if (action === "press") return !(role === "button" && fold(value ?? "") === "enter");
    return !(action === "click" && checked === undefined && TOGGLES.includes(role));
  });
}

function listOf(reply: unknown): unknown[] | undefined {
  const list = Array.isArray(reply) ? reply : field(reply, LIST_KEYS);
  if (Array.isArray(list)) return list;
  return field(reply, [...REF_KEYS, "action"]) === undefined ? undefined : [reply];
}

/**
 * Reads a reply against the page. `problemOf` names a further fault of a step. With `dropFaulty`, a reply is good if
 * any of its steps is.
 */
export function replySchema(
  page: PageControls,
  { problemOf, dropFaulty }: { problemOf?: (step: ModelStep) => string | undefined; dropFaulty?: boolean },
): z.ZodType<ModelReply> {
  return z.unknown().transform((reply, context) => {
    const done = textOf(field(reply, ["done", "complete"]))?.toLowerCase();
    const list = listOf(reply) ?? (done === undefined ? undefined : []);
    if (!list) context.addIssue('expected an object with a "steps" list');
    const read = (list ?? []).map((item) => {
      const step = readStep(page, item);
      return typeof step === "string" ? step : (problemOf?.(step) ?? step);
    });
    const steps = read.filter((step) => typeof step !== "string");
    // A guess at a control that the steps before it will bring up: those run, and the model looks again.
    const firstFault = read.findIndex((step) => typeof step === "string");
    if (!dropFaulty && firstFault > 0 && read[firstFault] === UNKNOWN_REF) {
      return { steps: withoutUndoing(steps.slice(0, firstFault)), done: false };
    }
    if (!dropFaulty || steps.length === 0) {
      for (const [index, step] of read.entries())
        if (typeof step === "string") context.addIssue(`step ${index + 1}: ${step}`);
    }
    return { steps: withoutUndoing(steps), done: done !== "false", evidence: textOf(field(reply, ["evidence"])) };
  });
}
