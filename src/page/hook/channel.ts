// The isolated world's end of the line to the hook. What arrives here came from the page, and is checked as such.
import { closedRoots } from "../dom.ts";
import { forgetBlobSoon, noteBlob, saveBlob, savePrintedPage } from "../downloads/requests.ts";
import { reportError } from "../errors.ts";
import { HELLO, MESSAGE } from "./messages.ts";

export const elementsWithListeners = new WeakSet<Element>();
export const elementsTakingDrops = new WeakSet<Element>();

let channel: EventTarget | undefined;
let due = -1;
let picker: { takesSeveral: boolean } | undefined;
/** Messages that say only that something has happened, until they are asked about. */
const heard = new Set<string>();
let isTimerLate = false;
let elementMessages = 0;

function listen(line: EventTarget): void {
  const onElement = (type: string, handle: (element: Element) => void): void =>
    line.addEventListener(type, (event) => {
      const element = event instanceof SubmitEvent ? event.submitter : (event as FocusEvent).relatedTarget;
      elementMessages++;
      if (element instanceof Element) handle(element);
    });
  const onDetail = (type: string, handle: (detail: unknown) => void): void =>
    line.addEventListener(type, (event) => handle((event as CustomEvent).detail));

  onElement(MESSAGE.listener, (element) => elementsWithListeners.add(element));
  onElement(MESSAGE.dropListener, (element) => elementsTakingDrops.add(element));
  for (const type of [MESSAGE.scrolled, MESSAGE.filesRead]) onDetail(type, () => heard.add(type));
  onDetail(MESSAGE.pickerOpened, (takesSeveral) => {
    picker = { takesSeveral: takesSeveral === true };
  });
  onElement(
    MESSAGE.closedRoot,
    ({ parentNode: root }) => root instanceof ShadowRoot && closedRoots.set(root.host, root),
  );
  onDetail(MESSAGE.error, (message) => typeof message === "string" && reportError("page_error", message));
  onDetail(MESSAGE.revoked, (url) => forgetBlobSoon(String(url)));
  onDetail(MESSAGE.blob, (detail) => {
    const { url, blob } = Object(detail);
    if (blob instanceof Blob) noteBlob(String(url), blob);
  });
  onDetail(MESSAGE.print, () =>
    savePrintedPage((detail) => !line.dispatchEvent(new CustomEvent(MESSAGE.handOver, { detail, cancelable: true }))),
  );
  onDetail(MESSAGE.save, (file) => file instanceof File && saveBlob(file, file.name));
  onDetail(MESSAGE.lateTimer, () => {
    isTimerLate = true;
  });
  onDetail(MESSAGE.due, (milliseconds) => {
    due = Number(milliseconds);
  });
}

/** Grows whenever the hook has said something of an element. */
export const hookMessageCount = (): number => elementMessages;

export function awaitHook(): void {
  window.addEventListener(HELLO, (event) => {
    if (channel) return event.preventDefault();
    channel = (event as FocusEvent).relatedTarget ?? undefined;
    if (channel) listen(channel);
  });
}

/** Whether the action has set a timer that will run after its answer. */
export const hasLateTimer = (): boolean => isTimerLate;

export function tellHook(type: string): void {
  if (type === MESSAGE.actionStarted) isTimerLate = false;
  channel?.dispatchEvent(new Event(type));
}

/** Whether the action has made a script scroll since the last time of asking. */
export const takeScriptedScroll = (): boolean => heard.delete(MESSAGE.scrolled);

export const takeFilesRead = (): boolean => heard.delete(MESSAGE.filesRead);

/** The `showOpenFilePicker()` call that is waiting for files. */
export function takePicker(): typeof picker {
  const taken = picker;
  picker = undefined;
  return taken;
}

export function pickFiles(dataTransfer: DataTransfer): void {
  channel?.dispatchEvent(new DragEvent(MESSAGE.filesPicked, { dataTransfer }));
}

/** Milliseconds until the next timer that the action set off. */
export function nextTimerDue(question: string = MESSAGE.whatIsDue): number | undefined {
  due = -1;
  tellHook(question);
  return due >= 0 ? due : undefined;
}

/** Milliseconds until the next timer that an action set and no answer waited for, such as a delayed save. */
export const lateTimerDue = (): number | undefined => nextTimerDue(MESSAGE.whatIsLate);
