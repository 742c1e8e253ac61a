// Tells the timers that an action set off from those that were ticking anyway.
import { apply, type Native, wrap } from "./wrap.ts";

interface Timer {
  /** The action that led to it; 0 for none. */
  cause: number;
  /** How many timers in a row led to it. */
  links: number;
  delay: number;
  dueAt: number;
}

const LONGEST_DELAY_MS = 1000;
/** A longer timer is a watch on idleness, and no reply to an action. */
const LONGEST_REPLY_MS = 10_000;
const LONGEST_CHAIN = 6;
/** An interval this short counts something up or down, and ends. A longer one is a clock. */
const LONGEST_STEP_MS = 200;
const FRAME = -1;
/** A page that is not being painted never runs its frame callbacks. */
const FRAME_WAIT_MS = 100;
/** A timer set this soon after another of the same length fired continues it, as after `await sleep()`. */
const CONTINUATION_MS = 3;
const AMBIENT_MEMORY_MS = 3000;
const LONGEST_ACTION_MS = 1200;

const { max } = Math;
const now = performance.now.bind(performance);
const currentEvent = Object.getOwnPropertyDescriptor(window, "event")?.get?.bind(window) as () => Event | undefined;
// Plain objects, since the page may replace Map and its methods.
const pending: Record<string, Timer> = Object.create(null);
const lateDueAt: Record<string, number> = Object.create(null);
const ambientAt: Record<number, number> = Object.create(null);

/** Loading counts as the first action. */
const LOADING = 1;
let action = LOADING;
let lastWorkId = 0;
let endsAt = 0;
let isWatched = true;
let running: Timer | undefined;
let lastRun: Timer | undefined;
let lastRunAt = 0;

function newTimer(delay: number): Timer {
  const at = now();
  const isInput = currentEvent() instanceof UIEvent;
  const continued = !isInput && lastRun?.delay === delay && at - lastRunAt < CONTINUATION_MS ? lastRun : undefined;
  const parent = running ?? continued;
  const isAmbient = !isInput && at - (ambientAt[delay] ?? -Infinity) < AMBIENT_MEMORY_MS;
  const isIdle = !isWatched && at > endsAt;
  const cause = parent ? parent.cause : isAmbient || isIdle ? 0 : action;
  if (cause !== action && delay > 0) ambientAt[delay] = at;
  // A clock repeats one delay, so it reaches the end of its chain sooner.
  const links = parent ? parent.links + (parent.delay === delay && delay > 50 ? 3 : 1) : 0;
  return { cause, links, delay, dueAt: at + max(0, delay) };
}

function track(schedule: string, cancel: string, kind: string, onLateTimer?: () => void): void {
  wrap(window, schedule, (native, self, parameters) => {
    const callback = parameters[0];
    const delay = kind === "frame" ? FRAME : kind === "idle" ? 0 : max(0, +(parameters[1] as number) || 0);
    const isLate = delay > LONGEST_DELAY_MS && delay <= LONGEST_REPLY_MS;
    const isReply = isLate && (running?.cause === action || currentEvent() instanceof UIEvent);
    if (isReply) onLateTimer?.();
    if (typeof callback !== "function" || delay > LONGEST_DELAY_MS) {
      const id = apply(native, self, parameters);
      if (isReply && onLateTimer && action !== LOADING) lateDueAt[kind + id] = now() + delay;
      return id;
    }
    const timer = newTimer(delay);
    parameters[0] = function (this: unknown, ...values: unknown[]): unknown {
      if (schedule === "setInterval" && delay <= LONGEST_STEP_MS && timer.cause !== LOADING)
        timer.dueAt = now() + delay;
      else delete pending[kind + id];
      running = timer;
      try {
        return apply(callback as Native, this, values);
      } finally {
        running = undefined;
        lastRun = timer;
        lastRunAt = now();
      }
    };
    const id = apply(native, self, parameters) as number;
    if (timer.cause === action && timer.links < LONGEST_CHAIN) pending[kind + id] = timer;
    return id;
  });
  wrap(window, cancel, (native, self, parameters) => {
    if (typeof parameters[0] === "number")
      for (const timers of [pending, lateDueAt]) delete timers[kind + parameters[0]];
    return apply(native, self, parameters);
  });
}

export function trackTimers(onLateTimer: () => void): void {
  track("setTimeout", "clearTimeout", "timer", onLateTimer);
  track("setInterval", "clearInterval", "timer");
  track("requestAnimationFrame", "cancelAnimationFrame", "frame");
  track("requestIdleCallback", "cancelIdleCallback", "idle");
}

/** Whether the script that is running follows from the action, as against a clock or a page left to itself. */
export const isActionsDoing = (): boolean => (running ? running.cause === action : isWatched || now() < endsAt);

/** Makes the action wait for something of unknown length. Returns the function that says that it is over. */
export function awaitWork(): () => void {
  const id = `work${++lastWorkId}`;
  pending[id] = { cause: action, links: 0, delay: 0, dueAt: 0 };
  return () => delete pending[id];
}

export function startAction(): void {
  for (const id in pending) delete pending[id];
  action++;
  endsAt = now() + LONGEST_ACTION_MS;
  isWatched = true;
}

/** The page was read, but only the session object knows whether a request of the action's is still to be answered. */
export function endAction(): void {
  isWatched = false;
}

export function resumeAction(): void {
  isWatched = true;
}

/** A page that was frozen for a download takes up its action where it left off. */
export function extendAction(): void {
  endsAt = now() + LONGEST_ACTION_MS;
}

/** Milliseconds until the action's next timer; -1 if it has none. */
export function nextDue(): number {
  let soonest = Infinity;
  for (const id in pending) {
    const timer = pending[id] as Timer;
    const wait = timer.dueAt - now();
    if (wait < soonest && (timer.delay !== FRAME || wait > -FRAME_WAIT_MS)) soonest = wait;
  }
  return soonest === Infinity ? -1 : max(0, soonest);
}

/** Milliseconds until the next timer that any action set for after its answer; -1 if there is none. */
export function nextLateDue(): number {
  let soonest = Infinity;
  for (const id in lateDueAt) {
    const wait = (lateDueAt[id] as number) - now();
    if (wait < 0) delete lateDueAt[id];
    else if (wait < soonest) soonest = wait;
  }
  return soonest === Infinity ? -1 : soonest;
}
