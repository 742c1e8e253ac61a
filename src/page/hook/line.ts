// The hook's end of the line to the isolated world.
import { apply } from "./wrap.ts";

const { CustomEvent, Element, FocusEvent, HTMLElement, SubmitEvent } = window;
const { dispatchEvent } = EventTarget.prototype;

export const channel = document.createComment("");

export function send(type: string, detail: unknown): void {
  apply(dispatchEvent, channel, [new CustomEvent(type, { detail })]);
}

/** Unlike `relatedTarget`, `submitter` still names an element inside a shadow root. It takes only HTML elements. */
export function sendElement(type: string, element: unknown): void {
  if (element instanceof HTMLElement) apply(dispatchEvent, channel, [new SubmitEvent(type, { submitter: element })]);
  else if (element instanceof Element)
    apply(dispatchEvent, channel, [new FocusEvent(type, { relatedTarget: element })]);
}
