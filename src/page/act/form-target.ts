// Where a form that holds a secret would take it.
import { attribute, findAll, focusedElement, matches } from "../dom.ts";
import { elementWithId } from "../elements.ts";
import { reportError } from "../errors.ts";
import { taintOf } from "../fields.ts";

const SUBMIT_BUTTON = 'button:not([type="button" i],[type="reset" i]),input[type="submit" i],input[type="image" i]';
/** The session object screens a form by its whole body, which reaches it at up to seven times its size. */
const LARGEST_SCREENED_BYTES = 4_000_000;

/** The origin that each form led to when it was given its first secret. */
const checkedOrigins = new WeakMap<HTMLFormElement, string>();

const formOf = (element: Element): HTMLFormElement | null =>
  element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element.form : null;

/** A field named "elements" would hide the form's own property. */
const controlsOf = (form: HTMLFormElement): Element[] => [...Reflect.get(HTMLFormElement.prototype, "elements", form)];

const secretIn = (form: HTMLFormElement): string | undefined => controlsOf(form).map(taintOf).find(Boolean);

function targetOf(form: HTMLFormElement, button: Element | null | undefined): URL | undefined {
  const setting = (name: string): string | null =>
    (button && attribute(button, `form${name}`)) ?? attribute(form, name);
  const action = setting("action");
  const url = action && setting("method")?.toLowerCase() !== "dialog" ? URL.parse(action, document.baseURI) : null;
  return url?.protocol.startsWith("http") ? url : undefined;
}

/** The web address to which Enter would send the form of this field, or of the focused one. */
export function formTarget(id: number | undefined): string | undefined {
  const element = id === undefined ? focusedElement() : elementWithId(id);
  const form = element && [element, ...findAll(element, "input,textarea")].map(formOf).find(Boolean);
  if (!form) return undefined;
  const url = targetOf(
    form,
    controlsOf(form).find((control) => matches(control, SUBMIT_BUTTON)),
  );
  if (url && !secretIn(form)) checkedOrigins.set(form, url.origin);
  return url?.href;
}

function stopIfUnscreenable(event: SubmitEvent): void {
  const form = event.target;
  const url = form instanceof HTMLFormElement && !event.defaultPrevented && targetOf(form, event.submitter);
  if (!url || url.origin === self.origin || url.origin === checkedOrigins.get(form)) return;
  const placeholder = secretIn(form);
  const files = controlsOf(form).flatMap((control) => [...((control as HTMLInputElement).files ?? [])]);
  if (!placeholder || files.reduce((bytes, { size }) => bytes + size, 0) <= LARGEST_SCREENED_BYTES) return;
  event.preventDefault();
  const message = `The form would send ${placeholder} to ${url.origin}, where it did not lead when that was typed. If that is right, add it to the credential's allowed_origins, empty the field and type it again.`;
  reportError("secret_not_allowed", message);
}

export function guardLargeForms(): void {
  window.addEventListener("submit", stopIfUnscreenable);
}
