// What setting off a control would commit to: which control it is, and every value that goes with it.
import type { FieldValue, LiveCommitment } from "../../protocol/control-facts.ts";
import type { ControlRequest } from "../contract.ts";
import { attribute, findAll, findInLightDom, isRendered, matches, rootOf, tagOf, textContent } from "../dom.ts";
import { isEditor, isPassword, isTextControl, rawValue, shownValue } from "../fields.ts";
import { nameOf, visibleText } from "../read/names.ts";
import { dialogAround } from "../read/surroundings.ts";
import { surroundingsOf } from "../subject.ts";
import { controlsSetOff, fieldsOf } from "./facts.ts";

const NATIVE = 'input:not([type="submit"],[type="button"],[type="reset"],[type="image"]),select,textarea';
const DRAWN =
  '[contenteditable],[aria-checked],[aria-valuenow],[role="combobox"],[role="option"][aria-selected="true"],[role="row"][aria-selected="true"]';
/** A page gives these new values whenever it is loaded. */
const FORGERY_GUARD = /csrf|xsrf|authenticity|nonce|verificationtoken|^_token$|captcha/i;

/** `shown` is empty for what a person would not be told: a hidden or blank field, or a box that is off. */
function readField(field: Element): Pick<FieldValue, "exact" | "shown"> {
  if (isTextControl(field) || isEditor(field)) {
    const exact = rawValue(field);
    return { exact, shown: shownValue(field) || (exact && isPassword(field) ? "(a password)" : "") };
  }
  if (field instanceof HTMLSelectElement) {
    const options = [...field.selectedOptions];
    return { exact: options.map(({ value }) => value).join("\n"), shown: options.map(({ label }) => label).join(", ") };
  }
  if (field instanceof HTMLInputElement) {
    if (field.type === "hidden") return { exact: FORGERY_GUARD.test(field.name) ? "" : field.value, shown: "" };
    const files = [...(field.files ?? [])].map(({ name, size }) => `${name} (${size} bytes)`).join(", ");
    return { exact: `${field.checked} ${field.value} ${files}`, shown: field.checked ? "checked" : files };
  }
  const exact = attribute(field, "aria-checked") ?? attribute(field, "aria-valuenow") ?? visibleText(field);
  return { exact, shown: exact === "false" ? "" : exact === "true" ? "checked" : exact };
}

function describeField(field: Element): FieldValue {
  const { exact, shown } = readField(field);
  const name = attribute(field, "name") ?? "";
  const isTold = shown !== "" && isRendered(field);
  return {
    label: (isTold && nameOf(field, "textbox").text) || name,
    exact: `${name}=${exact}`,
    shown: isTold ? shown : "",
  };
}

/** Tells apart twins that read alike in every other way. */
function placeAmongTwins(control: Element): number {
  const words = (element: Element): string => `${attribute(element, "aria-label")} ${textContent(element)}`;
  const own = words(control);
  const alike = [...rootOf(control).querySelectorAll(CSS.escape(tagOf(control)))];
  return alike.filter((other) => words(other) === own).indexOf(control);
}

export function commitment({ index, ...request }: ControlRequest & { index: number }): LiveCommitment | undefined {
  const { control, form } = controlsSetOff(request)[index] ?? {};
  if (!control) return undefined;
  // Without a form, the control's script may send any field of the page, such as the rows that are ticked.
  const fields = form
    ? [...fieldsOf(form).filter((field) => matches(field, NATIVE)), ...findInLightDom(form, DRAWN)]
    : findAll(document.documentElement, `${NATIVE},${DRAWN}`);
  const { subject, outline } = surroundingsOf(control, nameOf(control, "button").text, undefined);
  const panel = form ?? dialogAround(control);
  return {
    url: location.href,
    place: placeAmongTwins(control),
    subject: [...subject, ...outline],
    text: panel ? visibleText(panel) : "",
    values: [...new Set(fields)].map(describeField),
  };
}
