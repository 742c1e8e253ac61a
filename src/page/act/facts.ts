// What the live page says about the control that a step would set off.
import type { ControlFacts } from "../../protocol/control-facts.ts";
import type { ControlRequest } from "../contract.ts";
import { attribute, closest, findInLightDom, focusedElement, isRendered, lineage, tagOf } from "../dom.ts";
import { elementWithId, isTarget, knownRole, knownRow } from "../elements.ts";
import { isEditor, isTextControl, shownValue } from "../fields.ts";
import { nameOf, visibleText } from "../read/names.ts";
import { CONTROL_ROLES, roleOf } from "../read/roles.ts";
import { dialogAround, landmarkOf, ROW_SELECTOR, rowText, textPieces } from "../read/surroundings.ts";
import { headingBefore, headingIn, iconOf, isInChip, tellingAttributes, textBeside } from "./control-context.ts";
import { elementAtPoint } from "./pointer.ts";
import { choiceLabels } from "./select.ts";

const MOST_FIELDS = 40;
const CONTEXT_CHARS = 600;

export const fieldsOf = (form: HTMLFormElement): Element[] => [
  ...Reflect.get(HTMLFormElement.prototype, "elements", form),
];

function isSubmitButton(element: Element): element is HTMLButtonElement {
  return (
    (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) &&
    /^(submit|image)$/.test(element.type)
  );
}

function textOf(element: Element): string {
  const pieces = textPieces([element], { chars: CONTEXT_CHARS, visibleOnly: true });
  return [attribute(element, "aria-label") ?? [], pieces].flat().join(" ");
}

function formFacts(form: HTMLFormElement, submitter: Element): ControlFacts["form"] {
  const inputs = fieldsOf(form).filter((field): field is HTMLInputElement =>
    /^(input|select|textarea)$/.test(tagOf(field)),
  );
  return {
    method: (attribute(submitter, "formmethod") ?? attribute(form, "method") ?? "get").toLowerCase(),
    text: textOf(form),
    fields: inputs.slice(0, MOST_FIELDS).map((field) => {
      const isOff = /^(checkbox|radio)$/.test(field.type) && !field.checked;
      const chosen = field instanceof HTMLSelectElement ? field.selectedOptions[0]?.label : undefined;
      const value = isOff
        ? undefined
        : isTextControl(field)
          ? shownValue(field)
          : (chosen ?? (field as HTMLInputElement).value);
      const label = field.type === "hidden" ? "" : nameOf(field, "textbox").text;
      return { type: field.type, name: field.name, autocomplete: attribute(field, "autocomplete") ?? "", label, value };
    }),
  };
}

function factsOf(control: Element, form: HTMLFormElement | undefined): ControlFacts {
  const role = knownRole(control) ?? roleOf(control, tagOf(control)) ?? "clickable";
  const link = closest(control, "a[href],area[href]");
  const action = form && (attribute(control, "formaction") ?? attribute(form, "action") ?? "");
  const dialog = dialogAround(control);
  const { value, ...otherHints } = tellingAttributes(control, form);
  return {
    role,
    name: nameOf(control, role).text,
    text: isEditor(control) ? "" : visibleText(control),
    tag: tagOf(control),
    hints: {
      ...otherHints,
      ...(value && !isTextControl(control) && { value }),
      ...(link && attribute(link, "download") !== null && { download: "" }),
    },
    icon: iconOf(control),
    isInChip: isInChip(control),
    destination: URL.parse(action ?? (link && attribute(link, "href")) ?? "http://", document.baseURI)?.href,
    form: form && formFacts(form, control),
    dialog: dialog && textOf(dialog),
    dialogHeading: dialog && headingIn(dialog),
    beside: textBeside(control),
    row: rowText(control, knownRow(control) ?? closest(control, ROW_SELECTOR)),
    heading: headingBefore(control),
    landmark: landmarkOf(control),
  };
}

/** A click on a label, on an icon or on the text inside a button sets off the control that it belongs to. */
function controlAround(element: Element): Element {
  const isControl = (part: Element): boolean =>
    isTarget(part) || part instanceof HTMLLabelElement || CONTROL_ROLES.has(roleOf(part, tagOf(part)) ?? "");
  const control = lineage(element).find(isControl) ?? element;
  return (control instanceof HTMLLabelElement && control.control) || control;
}

/** A control, and the form that setting it off would submit. */
interface SetOff {
  control: Element;
  form?: HTMLFormElement;
}

const asButton = (control: Element): SetOff => ({
  control,
  form: isSubmitButton(control) ? (control.form ?? undefined) : undefined,
});

/** Outside a form, a dialog's field usually answers Enter with the dialog's last button. */
function answerToEnter(field: HTMLInputElement): SetOff {
  const form = field.form instanceof HTMLFormElement ? field.form : undefined;
  const dialog = dialogAround(field);
  const implied = form
    ? fieldsOf(form).find(isSubmitButton)
    : dialog && findInLightDom(dialog, "button").filter(isRendered).at(-1);
  return { control: implied ?? field, form };
}

/** Every control that the step would set off; none for a key that only edits or moves. */
export function controlsSetOff({ id, point, intent }: ControlRequest): SetOff[] {
  const element = id !== undefined ? elementWithId(id) : point ? elementAtPoint(point) : focusedElement();
  if (!element || element === document.body) return [];
  const control = controlAround(element);
  if (intent.kind === "select") return [{ control }];
  if (intent.kind === "click") {
    // A click on a wrapper also sets off the link or button that fills it.
    const inner = findInLightDom(control, "a[href],button").filter(
      (part) => visibleText(part) === visibleText(control),
    );
    return [control, ...inner].map(asButton);
  }
  const isField = control instanceof HTMLInputElement || isTextControl(control) || control instanceof HTMLSelectElement;
  if (intent.key === "Enter" && isField && !isSubmitButton(control))
    return [answerToEnter(control as HTMLInputElement)];
  return isTextControl(control) ? [] : [asButton(control)];
}

export const factsOfButton = (button: Element): ControlFacts => factsOf(button, asButton(button).form);

export function facts(request: ControlRequest): ControlFacts[] {
  const { intent } = request;
  return controlsSetOff(request).map(({ control, form }) => ({
    ...factsOf(control, form),
    ...(intent.kind === "select" && { choices: choiceLabels(control, intent.values) }),
  }));
}
