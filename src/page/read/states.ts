// What a control's line says beside its role and name.
import type { PageLine } from "../contract.ts";
import { attribute, closest, matches, tidy } from "../dom.ts";
import { isEditor, isPassword, isTextControl, rawValue, shownValue, taintOf } from "../fields.ts";
import { visibleText } from "./names.ts";
import { FIELD_ROLES } from "./roles.ts";
import { drawnStateOf } from "./toggles.ts";

/** Inputs that take an ISO value and no keystrokes, with an example of each. */
export const FORMATTED_INPUTS: Record<string, string | undefined> = {
  date: "2026-03-04",
  time: "14:30",
  "datetime-local": "2026-03-04T14:30",
  month: "2026-03",
  week: "2026-W10",
  color: "#336699",
  range: "50",
};

const ARIA_STATES: Record<string, Record<string, string> | undefined> = {
  "aria-checked": { true: "checked", mixed: "mixed" },
  "aria-pressed": { true: "pressed", mixed: "mixed" },
  "aria-selected": { true: "selected" },
  "aria-expanded": { true: "expanded", false: "collapsed" },
  "aria-disabled": { true: "disabled" },
  "aria-readonly": { true: "readonly" },
  "aria-required": { true: "required" },
  "aria-multiline": { true: "multiline" },
  "aria-multiselectable": { true: "multiple" },
  "aria-invalid": { true: "invalid" },
  "aria-current": { true: "current", page: "current", step: "current", date: "current", location: "current" },
};

/** With one of these, a control's classes are not asked. */
const STATED = new Set(["aria-checked", "aria-pressed", "aria-selected", "aria-current", "aria-expanded"]);

const ATTRIBUTES = "type name placeholder autocomplete min max step pattern minlength maxlength inputmode accept".split(
  " ",
);
const FLAGS = ["required", "readonly", "disabled", "multiple"];

export function isDisabled(element: Element): boolean {
  return matches(element, ":disabled") || closest(element, '[aria-disabled="true"]') !== undefined;
}

const isHiddenInline = (element: HTMLElement): boolean =>
  element.hidden !== false || (element.hasAttribute("style") && element.style.display === "none");

/** A list that depends on another hides the options that do not apply, or their group. */
export function isOffered(option: HTMLOptionElement): boolean {
  const group = option.parentElement;
  return !isHiddenInline(option) && !(group instanceof HTMLOptGroupElement && isHiddenInline(group));
}

function nativeStates(element: Element, tag: string, states: Set<string>): void {
  if (tag === "summary") states.add(matches(element, "[open] > *") ? "expanded" : "collapsed");
  if (tag === "textarea") states.add("multiline");
  if ((tag === "select" || matches(element, '[type="file"]')) && attribute(element, "multiple") !== null)
    states.add("multiple");
  if (matches(element, ":disabled")) states.add("disabled");
  if (element instanceof HTMLInputElement) {
    if (element.indeterminate && element.type === "checkbox") states.add("mixed");
    else if (element.checked) states.add("checked");
    if (element.type === "file" || (FORMATTED_INPUTS[element.type] && element.type !== "range"))
      states.add(element.type);
  }
  if (isTextControl(element)) {
    if (element.readOnly) states.add("readonly");
    if (isPassword(element) && rawValue(element)) states.add("filled");
  }
  if ((element as HTMLInputElement).required === true) states.add("required");
}

function addValue(line: PageLine, element: Element): void {
  let value: string | null | undefined;
  if (element instanceof HTMLSelectElement) {
    value = [...element.selectedOptions].map(({ label }) => tidy(label)).join(", ");
    line.options = [...element.options].filter(isOffered).map(({ label }) => tidy(label));
  } else if (element instanceof HTMLInputElement && element.files) {
    value = [...element.files].map(({ name }) => name).join(", ");
  } else if (isTextControl(element) || isEditor(element)) {
    value = shownValue(element);
    if (taintOf(element) === undefined && value.trim() === "") return;
  } else if (line.role === "separator") {
    value = attribute(element, "aria-valuenow");
  } else if (FIELD_ROLES.has(line.role)) {
    value = attribute(element, "aria-valuetext") ?? attribute(element, "aria-valuenow") ?? visibleText(element);
  }
  if (value) line.value = value;
}

export function addState(line: PageLine, element: Element, tag: string): void {
  const states = new Set<string>();
  let isStated = tag === "input" || FIELD_ROLES.has(line.role);
  for (const name of Element.prototype.getAttributeNames.call(element)) {
    isStated ||= STATED.has(name);
    const state = name.startsWith("aria-") && ARIA_STATES[name]?.[attribute(element, name) ?? ""];
    if (typeof state === "string") states.add(state);
  }
  const drawn = isStated ? undefined : drawnStateOf(element, line.role);
  if (drawn) states.add(drawn);
  if (tag !== "a") {
    nativeStates(element, tag, states);
    addValue(line, element);
  }
  if (states.size > 0) line.states = [...states];
}

export function attributesOf(element: Element): Record<string, string | boolean> {
  return Object.fromEntries([
    ...ATTRIBUTES.map((name) => [name, attribute(element, name)?.toWellFormed()]),
    ...FLAGS.map((name) => [name, attribute(element, name) === null ? undefined : true]),
  ]);
}
