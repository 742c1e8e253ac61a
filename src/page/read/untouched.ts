// Whether the document is as the last reading found it, in all but its styles. The session object checks those, by the
// browser's own count of how often it has worked them out.
import { hookMessageCount } from "../hook/channel.ts";
import { currentAction, knownRoots } from "../settle.ts";

const EVERY_MUTATION = { childList: true, characterData: true, attributes: true, subtree: true };

let lastMark = 0;
let watch: { mark: number; observer: MutationObserver; scrollers: Element[]; state: string } | undefined;

function heldBy(field: Element): unknown {
  if (field instanceof HTMLSelectElement) return Array.from(field.selectedOptions, ({ index }) => index);
  const { value, checked, indeterminate, validationMessage, files } = field as HTMLInputElement;
  return [value, checked, indeterminate, validationMessage, Array.from(files ?? [], ({ name }) => name)];
}

/** What a reading rests on, and a script can change with no mutation. */
function looseState(scrollers: readonly Element[]): string {
  const fields = [document, ...knownRoots].flatMap((root) => [...root.querySelectorAll("input,textarea,select")]);
  return JSON.stringify([
    [location.href, document.readyState, currentAction(), hookMessageCount(), scrollX, scrollY],
    scrollers.map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]),
    fields.map(heldBy),
  ]);
}

export function endWatch(): void {
  watch?.observer.disconnect();
  watch = undefined;
  window.removeEventListener("scroll", endWatch, true);
}

/** Call it as a reading ends. The mark stands for that reading. */
export function beginWatch(scrollers: Element[]): number {
  const observer = new MutationObserver(endWatch);
  for (const root of [document, ...knownRoots]) observer.observe(root, EVERY_MUTATION);
  window.addEventListener("scroll", endWatch, true);
  watch = { mark: ++lastMark, observer, scrollers, state: looseState(scrollers) };
  return lastMark;
}

export function isUntouchedSince(mark: number): boolean {
  if (watch?.mark !== mark) return false;
  // This also has the browser work out any styles that are pending. An animation may run without it counting them.
  const isAnimated = [document, ...knownRoots].some((root) =>
    root.getAnimations().some(({ playState }) => playState === "running"),
  );
  document.documentElement?.getBoundingClientRect();
  return !isAnimated && watch.observer.takeRecords().length === 0 && watch.state === looseState(watch.scrollers);
}
