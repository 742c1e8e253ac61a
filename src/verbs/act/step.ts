// A step of an act as its callers and its model write it, and the step that it is translated to.
import { actionSchema } from "../../actions/registry.ts";
import type { Step } from "../../actions/step.ts";
import { substitute, substituteUrl } from "../../agent/variables.ts";
import { TillerError } from "../../protocol/errors.ts";
import { parseInput } from "../../protocol/input.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { StepAction, StepInput, Variables } from "../../protocol/verbs.ts";
import { ELEMENT_ACTIONS } from "../model-steps.ts";

const MAX_SCROLL_PIXELS = 2000;
const SCREENFUL_PIXELS = 600;
const CONTROL_ROLE = /box$|button$|^(link|radio|switch|slider|tab|option|menuitem|region)$/;

export interface ActStep {
  action: StepAction;
  /** A template: its variables are substituted when the step runs. */
  value?: string;
  encodedId?: string;
  role?: string;
  /** Identifies the element when there is no encodedId, and is its former name when there is one. */
  name?: string;
  description?: string;
  /** The state that a click is meant to bring about. */
  checked?: boolean;
}

export interface ValueRules {
  variables: Variables;
  /** In a run, variables come from outside and may not choose a URL's origin. */
  fixedOrigin: boolean;
}

function hasElement({ encodedId, name }: ActStep): boolean {
  return encodedId !== undefined || name !== undefined;
}

export function stepValue({ action, value }: ActStep, { variables, fixedOrigin }: ValueRules): string | undefined {
  if (value === undefined) return undefined;
  return action === "navigate" ? substituteUrl(value, variables, { fixedOrigin }) : substitute(value, variables).text;
}

/** NaN if the text is no distance. */
function scrollPixels(value = ""): number {
  const text = value.trim().toLowerCase();
  if (text === "" || text === "down") return SCREENFUL_PIXELS;
  return text === "up" ? -SCREENFUL_PIXELS : Math.round(Number(text.replace(/\s*px$/, "")));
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
        : `scroll needs "up", "down" or -${MAX_SCROLL_PIXELS} to ${MAX_SCROLL_PIXELS} pixels as its value`;
    case "wait":
      return /^\s*-\d+\s*$/.test(value ?? "") ? "wait needs milliseconds of 0 or more" : undefined;
    default:
      return undefined;
  }
}

/** Throws `invalid_request`, so that a bad last step is refused before the first one runs. */
export function readCallerStep(input: StepInput, index: number, rules: ValueRules): ActStep {
  const { action, description } = input;
  const encodedId = input.encodedId || undefined;
  const needsElement = ELEMENT_ACTIONS.includes(action);
  // Beside an encodedId the name is the page's text, and no template.
  // A key or a scroll needs no element, but one that gives a role means that element and not the focus or the page.
  const role = input.role?.toLowerCase();
  const meansElement = needsElement || (role !== undefined && CONTROL_ROLE.test(role));
  const written = input.name || (meansElement ? description : undefined);
  const name = encodedId ? (input.name ?? undefined) : written ? substitute(written, rules.variables).text : undefined;
  const step: ActStep = {
    action,
    value: input.value?.toString(),
    role,
    description,
    ...(action !== "navigate" && action !== "wait" && { encodedId, name }),
  };
  const problem =
    needsElement && !hasElement(step)
      ? `${action} needs an encodedId from observe, or its element's name`
      : valueProblem(action, stepValue(step, rules));
  if (problem) throw new TillerError("invalid_request", `Invalid request: steps[${index}]: ${problem}.`);
  return step;
}

function parametersOf(step: ActStep, rules: ValueRules, pageUrl: string): object {
  const value = stepValue(step, rules) ?? "";
  switch (step.action) {
    case "click":
      return {};
    case "type":
      return { text: value, literal_ranges: substitute(step.value ?? "", rules.variables).literalRanges };
    case "select":
      return { values: [value] };
    case "press":
      return { key: value === " " ? "Space" : value.trim() };
    case "scroll":
      return { delta_y: scrollPixels(value) };
    case "upload":
      return { file_ids: value.split(",").map((id) => id.trim()) };
    case "navigate":
      return { url: value.startsWith("/") ? (URL.parse(value, pageUrl)?.href ?? value) : value };
    case "wait":
      return value.trim() ? { text: value.trim() } : { state: "networkidle" };
  }
}

export function toStep(step: ActStep, rules: ValueRules, pageUrl: string): Step {
  const { action: type, encodedId, name, description } = step;
  const ms = type === "wait" ? waitMs(stepValue(step, rules)) : undefined;
  // An act's own deadline bounds its pauses, which may be longer than an action's.
  if (ms !== undefined) return { type, ms };
  const parameters = { type, ...parametersOf(step, rules, pageUrl) };
  if (!hasElement(step)) return parseInput(actionSchema, parameters);
  const role = step.role === "none" ? undefined : step.role;
  return { ...parameters, target: encodedId ? { encodedId, name, description } : { role, name, exact: true } };
}
