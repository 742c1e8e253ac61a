// Runs in the page's own world, before its scripts, to pass on what an isolated world cannot see. It holds nothing
// secret. A page that tampers with it can only misdescribe itself or be waited for wrongly.
import { answerFilePickers, reportDroppedFiles } from "./file-input.ts";
import { trackLateWork } from "./late-work.ts";
import { channel, send, sendElement } from "./line.ts";
import { reportListeners } from "./listeners.ts";
import { HELLO, MESSAGE } from "./messages.ts";
import { handOver, replacePopupPrint, replacePrint, replaceSavePicker } from "./saving.ts";
import { endAction, extendAction, nextDue, nextLateDue, resumeAction, startAction, trackTimers } from "./timers.ts";
import { apply, wrap } from "./wrap.ts";

const { addEventListener, dispatchEvent } = EventTarget.prototype;
const { appendChild, removeChild } = Node.prototype;
const createElement = document.createElement.bind(document);

function reportClosedRoots(): void {
  wrap(Element.prototype, "attachShadow", (native, self, parameters) => {
    const root = apply(native, self, parameters) as ShadowRoot;
    if (root.mode === "open") return root;
    const messenger = apply(appendChild, root, [createElement("span")]);
    sendElement(MESSAGE.closedRoot, messenger);
    apply(removeChild, root, [messenger]);
    return root;
  });
}

/** Pages revoke a download's URL right after the click, before its bytes can be asked for. */
function reportBlobs(): void {
  wrap(URL, "createObjectURL", (native, self, parameters) => {
    const url = apply(native, self, parameters);
    if (!(parameters[0] instanceof Blob)) return url;
    send(MESSAGE.blob, { url, blob: parameters[0] });
    handOver({ url, blob: parameters[0] });
    return url;
  });
  wrap(URL, "revokeObjectURL", (native, self, parameters) => {
    if (typeof parameters[0] === "string") send(MESSAGE.revoked, parameters[0]);
    return apply(native, self, parameters);
  });
}

// The agent cancels the greeting when it has a hook already, as after a reconnection.
if (dispatchEvent.call(window, new FocusEvent(HELLO, { relatedTarget: channel, cancelable: true }))) {
  addEventListener.call(window, "error", (event) => send(MESSAGE.error, (event as ErrorEvent).message));
  addEventListener.call(window, "unhandledrejection", (event) =>
    send(MESSAGE.error, `Unhandled rejection: ${String((event as PromiseRejectionEvent).reason)}`),
  );
  addEventListener.call(window, "resume", extendAction, true);
  channel.addEventListener(MESSAGE.actionStarted, startAction);
  channel.addEventListener(MESSAGE.actionResumed, resumeAction);
  channel.addEventListener(MESSAGE.actionEnded, endAction);
  channel.addEventListener(MESSAGE.whatIsDue, () => send(MESSAGE.due, nextDue()));
  channel.addEventListener(MESSAGE.whatIsLate, () => send(MESSAGE.due, nextLateDue()));
  channel.addEventListener(
    MESSAGE.handOver,
    (event) => handOver((event as CustomEvent).detail) && event.preventDefault(),
  );
  trackTimers(() => send(MESSAGE.lateTimer, true));
  trackLateWork();
  reportListeners();
  answerFilePickers();
  reportDroppedFiles();
  reportClosedRoots();
  reportBlobs();
  replacePrint(() => send(MESSAGE.print, true));
  replacePopupPrint((file) => send(MESSAGE.save, file));
  replaceSavePicker((file) => send(MESSAGE.save, file));
}
