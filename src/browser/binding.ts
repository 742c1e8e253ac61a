// Starts, reaches and ends browsers through the binding. Puppeteer's client drops the status and the headers of a
// refusal, so it is given a `fetch` that keeps them.

import puppeteer from "@cloudflare/puppeteer";
import { WorkersWebSocketTransport } from "@cloudflare/puppeteer/internal/cloudflare/WorkersWebSocketTransport.js";
import { z } from "zod";
import { TillerError } from "../protocol/errors.ts";
import { type Deadline, within } from "../runtime/deadline.ts";
import type { EnvWith } from "../runtime/env.ts";
import { log, logFault } from "../runtime/log.ts";

/** Several heartbeats, so that a restart does not cost the browser. A leaked one is billed for this long. */
const KEEP_ALIVE_MS = 90_000;
/** What the rest of a session's creation needs of its deadline. */
const SETUP_RESERVE_MS = 10_000;
const DAY_MS = 24 * 60 * 60 * 1000;
const CONNECT_ATTEMPTS = 3;
/** The binding has no timeouts of its own. */
const CONNECT_WAIT_MS = 4000;
const HISTORY_WAIT_MS = 1000;
const CLOSE_WAIT_MS = 8000;

class BindingRefusal extends Error {
  readonly status: number;
  readonly retryAfter: number;

  constructor(response: Response, body: string) {
    super(body);
    this.status = response.status;
    this.retryAfter = Number(response.headers.get("retry-after")) || 1;
  }
}

export class BrowserGone extends Error {
  /** What the platform answered to the attempt to connect. */
  readonly status: number | undefined;

  constructor(status: number | undefined) {
    super();
    this.status = status;
  }
}

function expecting(status: number, env: EnvWith<"BROWSER">): { fetch: typeof fetch } {
  return {
    async fetch(input, init) {
      const response = await env.BROWSER.fetch(input, init);
      if (response.status !== status) throw new BindingRefusal(response, await response.text());
      return response;
    },
  };
}

function launchFailure({ status, message, retryAfter }: BindingRefusal): TillerError {
  if (status === 429 && message.includes("time limit exceeded")) {
    const retry_after = Math.ceil((DAY_MS - (Date.now() % DAY_MS)) / 1000);
    return new TillerError("capacity", "The platform's daily browser time is used up. It renews at midnight UTC.", {
      retry_after,
    });
  }
  if (status === 429 || status === 503) {
    return new TillerError("capacity", `The platform has no browser to spare. Try again in ${retryAfter} s.`, {
      retry_after: retryAfter,
    });
  }
  return new TillerError("unavailable", `The platform could not start a browser (status ${status}). Try again.`, {
    retry_after: 1,
  });
}

/** The new browser's id. A launch that is refused for its rate is waited out while the deadline allows. */
export async function launchBrowser(env: EnvWith<"BROWSER">, deadline: Deadline): Promise<string> {
  for (;;) {
    const launch = puppeteer.acquire(expecting(200, env), { keep_alive: KEEP_ALIVE_MS });
    try {
      return (await deadline.race(launch)).sessionId;
    } catch (error) {
      // A browser that comes after the deadline has no session to close it.
      launch.then(({ sessionId }) => endBrowser(env, sessionId)).catch(() => {});
      if (!(error instanceof BindingRefusal)) {
        logFault("launch_failed", error);
        const message = "The platform did not answer the request for a browser. Try again.";
        throw new TillerError("unavailable", message, { retry_after: 1 });
      }
      log("launch_refused", { status: error.status });
      const failure = launchFailure(error);
      // The jitter keeps sessions that were refused together from coming back together.
      const waitMs = Number(failure.details?.retry_after) * 1000 + Math.random() * 250;
      if (error.status !== 429 || waitMs > deadline.remainingMs - SETUP_RESERVE_MS) throw failure;
      await deadline.sleep(waitMs);
    }
  }
}

/** The local simulator fails with no status when asked to connect to a browser that it does not know. */
async function isGone(env: EnvWith<"BROWSER">, browserId: string, connectError: unknown): Promise<boolean> {
  if (connectError instanceof BindingRefusal && [404, 410].includes(connectError.status)) return true;
  const lookUp = env.BROWSER.fetch(`https://fake.host/v1/devtools/session/${browserId}`);
  const response = await within(CONNECT_WAIT_MS, lookUp).catch(() => undefined);
  await response?.body?.cancel();
  return response?.status === 404;
}

async function openSocket(env: EnvWith<"BROWSER">, browserId: string): Promise<WorkersWebSocketTransport> {
  const opening = WorkersWebSocketTransport.create(expecting(101, env), browserId);
  const transport = await within(CONNECT_WAIT_MS, opening);
  if (!transport) {
    opening.then((late) => late.close()).catch(() => {});
    throw new Error("Connecting was not answered");
  }
  // A socket that fails, as on a message over 32 MiB, need not say that it has closed. Puppeteer would wait for ever.
  transport.ws.addEventListener("error", () => transport.onclose?.());
  return transport;
}

export function browserUnreachable(status?: number): TillerError {
  const message = `The platform did not let Tiller reach the browser${status ? ` (status ${status})` : ""}. Try again.`;
  return new TillerError("unavailable", message, { retry_after: 1 });
}

/** Throws BrowserGone if it is. */
export async function connectBrowser(env: EnvWith<"BROWSER">, browserId: string): Promise<WorkersWebSocketTransport> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await openSocket(env, browserId);
    } catch (error) {
      const status = error instanceof BindingRefusal ? error.status : undefined;
      log("connect_failed", { status });
      if (await isGone(env, browserId, error)) throw new BrowserGone(status);
      if (attempt === CONNECT_ATTEMPTS) throw browserUnreachable(status);
      await scheduler.wait(200 * attempt);
    }
  }
}

const historyShape = z.object({
  history: z.array(z.object({ sessionId: z.string(), closeReasonText: z.string().nullish() })),
});

/** The platform's own account of a browser's end, such as "BrowserIdle", or else what its status means. */
export async function whyGone(env: EnvWith<"BROWSER">, browserId: string, { status }: BrowserGone): Promise<string> {
  const lookUp = env.BROWSER.fetch("https://fake.host/v1/history").then((response) => response.json());
  const { data } = historyShape.safeParse(await within(HISTORY_WAIT_MS, lookUp).catch(() => undefined));
  const reason = data?.history.find(({ sessionId }) => sessionId === browserId)?.closeReasonText;
  if (reason) return `the platform closed it, giving the reason ${reason}`;
  return status === 410
    ? "the platform closed it for being idle (status 410)"
    : "the platform no longer knows it (status 404), as after a crash or maintenance";
}

export async function endBrowser(env: EnvWith<"BROWSER">, browserId: string): Promise<void> {
  const closing = env.BROWSER.fetch(`https://fake.host/v1/devtools/browser/${browserId}`, { method: "DELETE" });
  const response = await within(CLOSE_WAIT_MS, closing);
  if (!response) throw new Error("Closing was not answered");
  await response.body?.cancel();
  if (!response.ok && ![404, 410].includes(response.status)) throw new Error(`Closing answered ${response.status}`);
}
