import { attribute, findAll, focusedElement, matches } from "../dom.ts";
import { elementWithId } from "../elements.ts";

const SUBMIT_BUTTON = 'button:not([type="button" i],[type="reset" i]),input[type="submit" i],input[type="image" i]';

const formOf = (element: Element): HTMLFormElement | null =>
  element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element.form : null;

/** The web address to which Enter would send the form of this field, or of the focused one. */
export function formTarget(id: number | undefined): string | undefined {
  const element = id === undefined ? focusedElement() : elementWithId(id);
  const form = element && [element, ...findAll(element, "input,textarea")].map(formOf).find(Boolean);
  if (!form) return undefined;
  // A field named "elements" would hide the form's own property.
  const controls: Element[] = [...Reflect.get(HTMLFormElement.prototype, "elements", form)];
  const button = controls.find((control) => matches(control, SUBMIT_BUTTON));
  const setting = (name: string): string | null =>
    (button && attribute(button, `form${name}`)) ?? attribute(form, name);
  const action = setting("action");
  const url = action && setting("method")?.toLowerCase() !== "dialog" ? URL.parse(action, document.baseURI) : null;
  return url?.protocol.startsWith("http") ? url.href : undefined;
}
