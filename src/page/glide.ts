// Scrolling that the browser animates, which is not among a document's animations.
import { focusedElement, matches } from "./dom.ts";
import { takeScriptedScroll } from "./hook/channel.ts";

const SCROLL_KEYS = /^(Page(Up|Down)|Arrow(Up|Down)|Home|End| )$/;
const TAKES_KEYS = "input,textarea,select,:read-write";

let cause: Event | undefined;
let scrolls = 0;

export function watchGlides(): void {
  navigation.addEventListener("navigate", (event) => {
    if (event.hashChange && getComputedStyle(document.documentElement).scrollBehavior === "smooth") cause = event;
  });
  const noteKey = (event: KeyboardEvent): void => {
    const focused = event.isTrusted && SCROLL_KEYS.test(event.key) ? focusedElement() : undefined;
    if (focused && !matches(focused, TAKES_KEYS)) cause = event;
  };
  window.addEventListener("keydown", noteKey, true);
  window.addEventListener("scroll", () => scrolls++, { capture: true, passive: true });
}

export const scrollCount = (): number => scrolls;

/** Whether a key, a script or a jump to an anchor may have set the page moving since the last time of asking. */
export function takeGlide(): boolean {
  const mayGlide = cause !== undefined && !cause.defaultPrevented;
  cause = undefined;
  return takeScriptedScroll() || mayGlide;
}
