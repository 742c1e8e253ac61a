// Waits for what an action started inside the page. The session object watches the network.
import type { SettleRequest } from "./contract.ts";
import { scrollCount, takeGlide } from "./glide.ts";
import { nextTimerDue, tellHook } from "./hook/channel.ts";
import { MESSAGE } from "./hook/messages.ts";

/** Transitions that change no text and move nothing. */
const COSMETIC = /color|shadow|outline|background|border|fill|stroke|decoration|filter/;
const LONGEST_TURN_MS = 60;
/** An animated scroll may take a few frames to start. */
const FRAMES_AT_REST = 4;

let startedAt = 0;
let needsPaint = false;
let hasSettled = false;

/** The shadow roots of the last reading: each lists its own animations. */
export const knownRoots = new Set<ShadowRoot>();

/** A sandboxed document never runs a timer's callback, but does deliver events. */
export function sleep(milliseconds: number): Promise<void> {
  return new Promise((done) => AbortSignal.timeout(Math.ceil(milliseconds)).addEventListener("abort", () => done()));
}

/** Lets the tasks that are already queued run first, such as a framework's render. */
export function yieldToPage(): Promise<void> {
  return new Promise((done) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      done();
    };
    port2.postMessage(0);
  });
}

async function paintWithin(milliseconds: number): Promise<void> {
  await Promise.race([new Promise(requestAnimationFrame), sleep(milliseconds)]);
  await yieldToPage();
}

export const nextPaint = (): Promise<void> => paintWithin(LONGEST_TURN_MS);

const startListeners: (() => void)[] = [];

export function onActionStart(listener: () => void): void {
  startListeners.push(listener);
}

export function startAction(): void {
  for (const listener of startListeners) listener();
  startedAt = performance.now();
  tellHook(MESSAGE.actionStarted);
}

/** Differs from one action to the next. */
export const currentAction = (): number => startedAt;

export function endAction(): void {
  tellHook(MESSAGE.actionEnded);
}

/** Scroll events and intersection observers run only when the page is next painted. */
export function expectPaint(): void {
  needsPaint = true;
}

async function untilAtRest(endsAt: number): Promise<void> {
  for (let stillFrames = 0; stillFrames < FRAMES_AT_REST && performance.now() < endsAt; ) {
    const before = scrollCount();
    await nextPaint();
    stillFrames = scrollCount() === before ? stillFrames + 1 : 0;
  }
}

/** Milliseconds until the first of the action's finite animations ends. */
function nextAnimationEnd(): number | undefined {
  const waits = [document, ...knownRoots]
    .flatMap((root) => root.getAnimations())
    .filter(
      (animation) => animation.playState === "running" && Number(animation.startTime ?? Infinity) > startedAt - 20,
    )
    .filter((animation) => !(animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty)))
    .map((animation) => Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime))
    .filter(Number.isFinite);
  return waits.length > 0 ? waits.reduce((a, b) => Math.min(a, b)) : undefined;
}

/** Whether the page has been waited for since this was last asked. */
export function takeHasSettled(): boolean {
  const taken = hasSettled;
  hasSettled = false;
  return taken;
}

export async function settle({ withinMs }: SettleRequest): Promise<void> {
  hasSettled = true;
  const endsAt = performance.now() + withinMs;
  tellHook(MESSAGE.actionResumed);
  if (needsPaint) {
    needsPaint = false;
    await nextPaint();
    await nextPaint();
  }
  for (let awaitedAnimation = false; ; ) {
    for (let turn = 0; turn < 3; turn++) await yieldToPage();
    if (takeGlide()) await untilAtRest(endsAt);
    const leftMs = endsAt - performance.now();
    const animationEnd = nextAnimationEnd() ?? Infinity;
    const wait = Math.min(nextTimerDue() ?? Infinity, animationEnd);
    // In short steps, since a timer may be cancelled.
    if (wait < leftMs) await sleep(Math.max(1, Math.min(wait, 50)));
    // An animation is over as soon as its time is up, but the page is told only when it is next painted.
    else if (awaitedAnimation && leftMs > 0) await paintWithin(leftMs);
    else return;
    awaitedAnimation = animationEnd < leftMs || (awaitedAnimation && wait < leftMs);
  }
}

/** The first result that is not undefined, if one comes in time. */
export async function until<Value>(withinMs: number, look: () => Value | undefined): Promise<Value | undefined> {
  const endsAt = performance.now() + withinMs;
  for (;;) {
    const value = look();
    if (value !== undefined || performance.now() >= endsAt) return value;
    await sleep(10);
  }
}

/** Returns a function that ends the watch, and tells whether any content has changed meanwhile. */
export function watchChanges(): () => boolean {
  let hasChanged = false;
  const observer = new MutationObserver(() => {
    hasChanged = true;
  });
  for (const root of [document, ...knownRoots])
    observer.observe(root, { childList: true, characterData: true, subtree: true });
  return () => {
    hasChanged ||= observer.takeRecords().length > 0;
    observer.disconnect();
    return hasChanged;
  };
}
