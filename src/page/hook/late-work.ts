// Work beside timers whose result comes a moment after the action that set it off.
import { send } from "./line.ts";
import { MESSAGE } from "./messages.ts";
import { awaitWork, isActionsDoing } from "./timers.ts";
import { apply, wrap } from "./wrap.ts";

const { addEventListener } = EventTarget.prototype;

function awaitWorkers(): void {
  /** A worker that owes an answer is not waited for again, since it may be one that only listens. */
  const owing = new WeakSet<object>();
  wrap(Worker.prototype, "postMessage", (native, self, parameters) => {
    const result = apply(native, self, parameters);
    const worker = self as Worker;
    if (owing.has(worker) || !isActionsDoing()) return result;
    owing.add(worker);
    const end = awaitWork();
    const answered = (): void => {
      owing.delete(worker);
      end();
    };
    for (const type of ["message", "error"]) apply(addEventListener, worker, [type, answered, { once: true }]);
    return result;
  });
}

/** Images can hold up the load event for long, so it is waited for only where the page has a use for it. */
function awaitLoadHandlers(): void {
  let end: (() => void) | undefined;
  const expect = (): void => {
    if (document.readyState !== "complete") end ??= awaitWork();
  };
  apply(addEventListener, window, ["load", () => end?.()]);
  apply(addEventListener, window, ["DOMContentLoaded", () => window.onload && expect()]);
  wrap(EventTarget.prototype, "addEventListener", (native, self, parameters) => {
    if (parameters[0] === "load" && (self ?? window) === window) expect();
    return apply(native, self, parameters);
  });
}

/** A style sheet can make any of these smooth, and even an instant one is announced only in the next frame. */
function reportScrolls(): void {
  const report: Parameters<typeof wrap>[2] = (native, self, parameters) => {
    if (isActionsDoing()) send(MESSAGE.scrolled, true);
    return apply(native, self, parameters);
  };
  for (const name of ["scroll", "scrollTo", "scrollBy"]) wrap(window, name, report);
  for (const name of ["scroll", "scrollTo", "scrollBy", "scrollIntoView", "scrollTop", "scrollLeft"])
    wrap(Element.prototype, name, report);
}

export function trackLateWork(): void {
  awaitWorkers();
  awaitLoadHandlers();
  reportScrolls();
}
