// Tells which elements answer a press or a drop, which nothing in their markup need show.
import { sendElement } from "./line.ts";
import { MESSAGE } from "./messages.ts";
import { apply, wrap } from "./wrap.ts";

const { create, assign, defineProperty, keys } = Object;

const MESSAGES: Record<string, string | undefined> = assign(create(null), {
  click: MESSAGE.listener,
  dblclick: MESSAGE.listener,
  contextmenu: MESSAGE.listener,
  mousedown: MESSAGE.listener,
  mouseup: MESSAGE.listener,
  pointerdown: MESSAGE.listener,
  pointerup: MESSAGE.listener,
  drop: MESSAGE.dropListener,
  dragover: MESSAGE.dropListener,
});

/** React listens at its root alone, and keeps each element's handlers in a property that is named after that root's. */
function watchReactProps(name: string): void {
  if (name in Element.prototype) return;
  defineProperty(Element.prototype, name, {
    configurable: true,
    set(this: Element, props: Record<string, unknown> | undefined) {
      defineProperty(this, name, { value: props, configurable: true, enumerable: true, writable: true });
      if (props?.onDrop) sendElement(MESSAGE.dropListener, this);
      if (props?.onDoubleClick || props?.onContextMenu || props?.onMouseDown || props?.onPointerDown)
        sendElement(MESSAGE.listener, this);
    },
  });
}

function isReactRoot(target: object): boolean {
  let isRoot = false;
  for (const key of keys(target)) {
    if (key.startsWith("__reactContainer$")) watchReactProps(key.replace("Container", "Props"));
    isRoot ||= key.startsWith("_reactListening");
  }
  return isRoot;
}

export function reportListeners(): void {
  wrap(EventTarget.prototype, "addEventListener", (native, self, parameters) => {
    const type = parameters[0];
    const message = typeof type === "string" && MESSAGES[type];
    if (message && !(message === MESSAGE.dropListener && self && isReactRoot(self))) sendElement(message, self);
    return apply(native, self, parameters);
  });
  for (const prototype of [HTMLElement.prototype, SVGElement.prototype]) {
    for (const type in MESSAGES) {
      wrap(prototype, `on${type}`, (native, self, parameters) => {
        if (parameters[0]) sendElement(MESSAGES[type] as string, self);
        return apply(native, self, parameters);
      });
    }
  }
}
