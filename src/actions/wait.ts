import { z } from "zod";
import type { TabAccess } from "../browser/tab-access.ts";
import { hasCode, TillerError } from "../protocol/errors.ts";
import { choice } from "../protocol/input.ts";
import { LIMITS } from "../protocol/limits.ts";
import { type ActionContext, defineAction } from "./declaration.ts";
import { fold, pageText } from "./reading.ts";

const GRACE_MS = 5000;
const IDLE_MS = 500;
const POLL_MS = 100;
/** So that the wait fails with its own message, ahead of the call's deadline. */
const LAST_MOMENT_MS = 300;

const LOAD_STATES = ["domcontentloaded", "load", "networkidle"] as const;

async function waitForState(access: TabAccess, state: (typeof LOAD_STATES)[number]): Promise<void> {
  const { top, requests } = access.tab;
  const holds = (): boolean =>
    top.phase === "idle" &&
    (state === "domcontentloaded" || top.hasLoaded) &&
    (state !== "networkidle" || (requests.count === 0 && Date.now() - requests.lastActivityAt >= IDLE_MS));
  while (!(await access.until(holds, POLL_MS))) {
    if (access.deadline.remainingMs < LAST_MOMENT_MS || access.tab.isClosed) {
      throw new TillerError(
        "timeout",
        `The page did not reach "${state}" in time; ${requests.count} requests are in flight.`,
      );
    }
    // With nothing in flight, a document that loaded before a reconnection has had its last event.
    if (top.phase === "idle" && !top.hasLoaded)
      top.hasLoaded = await access.ask(top.document, "hasLoaded", undefined).catch(() => false);
  }
}

async function waitForText(
  context: ActionContext,
  present: string | undefined,
  gone: string | undefined,
  withinMs: number,
): Promise<void> {
  const { deadline } = context.access;
  const endsAt = Date.now() + Math.min(withinMs, deadline.remainingMs - LAST_MOMENT_MS);
  for (;;) {
    const shown = await pageText(context, "text").then(fold, (error: unknown) => {
      if (!hasCode(error, "stale_frame")) throw error;
    });
    const isMissing = present !== undefined && !shown?.includes(fold(present));
    const lingers = gone !== undefined && (shown?.includes(fold(gone)) ?? true);
    if (!isMissing && !lingers) return;
    if (Date.now() >= endsAt)
      throw new TillerError("timeout", `The text did not ${isMissing ? "appear" : "go"} in time.`);
    await deadline.sleep(Math.min(POLL_MS, endsAt - Date.now()));
  }
}

const soughtText = z.string().trim().min(1).max(LIMITS.typedChars).optional();

export const wait = defineAction({
  name: "wait",
  description:
    "Wait for a load state, for ms milliseconds, or for text to appear or go; with text, ms is the longest wait",
  params: z
    .strictObject({
      state: choice(LOAD_STATES).optional(),
      ms: z.number().min(0).max(30_000).optional(),
      text: soughtText,
      text_gone: soughtText,
    })
    .refine(
      ({ state, ms, text, text_gone }) => [state, ms, text, text_gone].some((given) => given !== undefined),
      "give state, ms, text or text_gone",
    ),
  leavesPage: true,
  timeoutMs: ({ ms }) => (ms === undefined ? undefined : ms + GRACE_MS),
  async run(context, { state, ms, text, text_gone: gone }) {
    const { access } = context;
    const seeksText = text !== undefined || gone !== undefined;
    await Promise.all([
      state && waitForState(access, state),
      seeksText ? waitForText(context, text, gone, ms ?? Number.POSITIVE_INFINITY) : ms && access.deadline.sleep(ms),
    ]);
  },
});
