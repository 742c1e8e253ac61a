// A step of an act as its callers and its model write it, and the step that it is translated to.
import { actionSchema } from "../../actions/registry.ts";
import { type Step, type WantedElement, withRefs } from "../../actions/step.ts";
import { substitute, substituteUrl } from "../../agent/variables.ts";
import { TillerError } from "../../protocol/errors.ts";
import { parseInput } from "../../protocol/input.ts";
import { LIMITS } from "../../protocol/limits.ts";
import {
  type StepAction,
  type StepInput,
  type StepOptions,
  stepOptions,
  type Variables,
} from "../../protocol/verbs.ts";
import { ELEMENT_ACTIONS } from "../model-steps.ts";

const MAX_SCROLL_PIXELS = 2000;
const SCREENFUL_PIXELS = 600;
const CONTROL_ROLE = /box$|button$|^(link|radio|switch|slider|tab|option|menuitem|region)$/;

interface StepElement {
  encodedId?: string;
  role?: string;
  /** Identifies the element when there is no encodedId, and is its former name when there is one. */
  name?: string;
  description?: string;
}

export interface ActStep extends StepElement, StepOptions {
  action: StepAction;
  /** A template: its variables are substituted when the step runs. */
  value?: string;
  /** Where a drag ends. */
  to?: StepElement;
  /** It is skipped, and left out of the answer, if its field is right already. */
  ensures?: boolean;
}

/** Those of the step's options that are set. */
export function optionsOf(step: StepOptions): StepOptions {
  return Object.fromEntries(
    Object.entries(step).filter(([name, value]) => name in stepOptions.shape && value !== undefined),
  );
}

export interface ValueRules {
  variables: Variables;
  /** In a run, variables come from outside and may not choose a URL's origin. */
  fixedOrigin: boolean;
}

function hasElement({ encodedId, name }: StepElement): boolean {
  return encodedId !== undefined || name !== undefined;
}

export function stepValue({ action, value }: ActStep, { variables, fixedOrigin }: ValueRules): string | undefined {
  if (value === undefined) return undefined;
  return action === "navigate" ? substituteUrl(value, variables, { fixedOrigin }) : substitute(value, variables).text;
}

/** NaN if the text is no distance. */
function scrollPixels(value = ""): number {
  const text = value.trim().toLowerCase();
  if (text === "" || text === "down" || text === "right") return SCREENFUL_PIXELS;
  return text === "up" || text === "left" ? -SCREENFUL_PIXELS : Math.round(Number(text.replace(/\s*px$/, "")));
}

/** Undefined if the wait is for a text or for the network. */
function waitMs(value = ""): number | undefined {
  const [, amount, unit = "ms"] = /^\s*(\d+(?:\.\d+)?)\s*(ms|s|secs?|(?:milli)?seconds?)?\s*$/i.exec(value) ?? [];
  return amount === undefined ? undefined : Number(amount) * (/^s/i.test(unit) ? 1000 : 1);
}

function keyProblem(key: string): string | undefined {
  return actionSchema.safeParse({ type: "press", key }).error?.issues[0]?.message;
}

/** What is wrong with the value for this action, if anything. */
export function valueProblem(action: StepAction, value: string | undefined): string | undefined {
  const needs = (what: string): string | undefined =>
    value?.trim() ? undefined : `${action} needs ${what} as its value`;
  switch (action) {
    case "type":
      if (value === undefined) return 'type needs the text as its value ("" empties the field)';
      return value.length > LIMITS.typedChars ? `type takes ${LIMITS.typedChars} characters at most` : undefined;
    case "select":
      return value === undefined ? needs("an option") : undefined;
    case "press":
      return value ? keyProblem(value) : needs("a key");
    case "navigate":
      return needs("a URL");
    case "upload":
      return needs("a file id");
    case "scroll":
      return Math.abs(scrollPixels(value)) <= MAX_SCROLL_PIXELS
        ? undefined
        : `scroll needs "up", "down", "left", "right" or -${MAX_SCROLL_PIXELS} to ${MAX_SCROLL_PIXELS} pixels as its value`;
    case "check":
      return /^\s*(true|false)?\s*$/i.test(value ?? "") ? undefined : 'check takes "true" or "false" as its value';
    case "wait":
      return /^\s*-\d+\s*$/.test(value ?? "") ? "wait needs milliseconds of 0 or more" : undefined;
    default:
      return undefined;
  }
}

/** Beside an encodedId the name is the page's text, and no template. */
function readElement(input: NonNullable<StepInput["to"]>, isNeeded: boolean, { variables }: ValueRules): StepElement {
  const { description } = input;
  const [encodedId, role] = [input.encodedId || undefined, input.role?.toLowerCase()];
  // A key or a scroll needs no element, but one that gives a role means that element and not the focus or the page.
  const meansElement = isNeeded || (role !== undefined && CONTROL_ROLE.test(role));
  const written = input.name || (meansElement ? description : undefined);
  const name = encodedId ? (input.name ?? undefined) : written ? substitute(written, variables).text : undefined;
  return { encodedId, role, name, description };
}

/** The action's own declaration knows which options it takes, and together with which. */
function optionsProblem(step: ActStep, rules: ValueRules): string | undefined {
  if (step.to && !hasElement(step.to)) return "to needs an encodedId from observe, or its element's name";
  if (step.action !== "drag" && !step.to && Object.keys(optionsOf(step)).length === 0) return undefined;
  const refs = ["e1", "e2"];
  const { error } = actionSchema.safeParse(withRefs(toStep(step, rules, ""), () => refs.shift() as string));
  return error?.issues[0]?.message.replaceAll("to_ref", "to");
}

/** Throws `invalid_request`, so that a bad last step is refused before the first one runs. */
export function readCallerStep(input: StepInput, index: number, rules: ValueRules): ActStep {
  const { action, to } = input;
  const needsElement = ELEMENT_ACTIONS.includes(action);
  const element = readElement(input, needsElement, rules);
  const step: ActStep = {
    ...{ action, value: input.value?.toString(), ...element, ...optionsOf(input) },
    ...(["navigate", "wait", "pdf"].includes(action) && { encodedId: undefined, name: undefined }),
    to: to && readElement(to, true, rules),
  };
  const problem =
    needsElement && !hasElement(step)
      ? `${action} needs an encodedId from observe, or its element's name`
      : (valueProblem(action, stepValue(step, rules)) ?? optionsProblem(step, rules));
  if (problem) throw new TillerError("invalid_request", `Invalid request: steps[${index}]: ${problem}.`);
  return step;
}

function parametersOf(step: ActStep, rules: ValueRules, pageUrl: string): object {
  const value = stepValue(step, rules) ?? "";
  switch (step.action) {
    case "click":
    case "drag":
    case "pdf":
      return {};
    case "check":
      return { checked: value.trim().toLowerCase() !== "false" };
    case "type":
      return { text: value, literal_ranges: substitute(step.value ?? "", rules.variables).literalRanges };
    case "select":
      return { values: [value] };
    case "press":
      return { key: value === " " ? "Space" : value.trim() };
    case "scroll":
      return { [/left|right/i.test(value) ? "delta_x" : "delta_y"]: scrollPixels(value) };
    case "upload":
      return { file_ids: value.split(",").map((id) => id.trim()) };
    case "navigate":
      return { url: value.startsWith("/") ? (URL.parse(value, pageUrl)?.href ?? value) : value };
    case "wait":
      return value.trim() ? { text: value.trim() } : { state: "networkidle" };
  }
}

function targetOf({ encodedId, role, name, description }: StepElement): WantedElement {
  return encodedId ? { encodedId, name, description } : { role: role === "none" ? undefined : role, name, exact: true };
}

export function toStep(step: ActStep, rules: ValueRules, pageUrl: string): Step {
  const { action, checked, to } = step;
  const type = action === "click" && checked !== undefined ? "check" : action;
  const ms = type === "wait" ? waitMs(stepValue(step, rules)) : undefined;
  // An act's own deadline bounds its pauses, which may be longer than an action's.
  if (ms !== undefined) return { type, ms };
  const parameters = { type, ...parametersOf(step, rules, pageUrl), ...optionsOf(step) };
  if (!hasElement(step)) return parseInput(actionSchema, parameters);
  return { ...parameters, target: targetOf(step), ...(to && { to_target: targetOf(to) }) };
}
