import type { ErrorCode, Failure } from "../../protocol/errors.ts";
import type { Env } from "../../runtime/env.ts";
import { attempt } from "../../runtime/outcome.ts";
import { newSessionId } from "../../runtime/session-stub.ts";
import type { RunRecord, Verdict } from "../records.ts";
import { claimBrowser, openBrowser, releaseBrowser, revocation } from "./browser-lease.ts";
import type { RunStore } from "./run-store.ts";

/** Browser Run launches three a second. */
const OPENED_AT_ONCE = 3;
const RETRY_MS = 3000;

const isWorthWaiting = ({ code, details }: Failure): boolean =>
  ["capacity", "conflict", "rate_limited"].includes(code) || (code === "unavailable" && Boolean(details?.retry_after));

export interface QueueListener {
  started(id: string, sessionId: string, credentialIds: string[] | undefined): void;
  finish(id: string, verdict: Verdict): Promise<void>;
}

/** Finds browsers for queued runs, oldest first. A run whose profile is in use holds up only those that share it. */
export class RunQueue {
  /** When to try again unprompted, since a browser that is not a run's closes without a word. */
  retryAt: number | undefined = 0;
  readonly #env: Env;
  readonly #runs: RunStore;
  readonly #listener: QueueListener;
  #isAdvancing = false;
  #isPrompted = false;

  constructor(env: Env, runs: RunStore, listener: QueueListener) {
    this.#env = env;
    this.#runs = runs;
    this.#listener = listener;
  }

  async advance(): Promise<void> {
    this.#isPrompted = true;
    this.retryAt = Date.now() + RETRY_MS;
    if (this.#isAdvancing) return;
    this.#isAdvancing = true;
    try {
      while (this.#isPrompted) {
        this.#isPrompted = false;
        await this.#pass();
      }
    } finally {
      this.#isAdvancing = false;
      this.retryAt = this.#runs.queued().length > 0 ? Date.now() + RETRY_MS : undefined;
    }
  }

  async #pass(): Promise<void> {
    const waiting = Array.from(
      Map.groupBy(this.#runs.queued(), (run) =>
        run.profile ? `profile/${run.profile.toLowerCase()}` : run.id,
      ).values(),
    ).flatMap((sharers) => sharers.slice(0, 1));
    // The oldest goes alone, so that a single free place is its.
    for (let width = 1; waiting.length > 0; width = OPENED_AT_ONCE) {
      const refusals = await Promise.all(waiting.splice(0, width).map(({ id }) => this.#tryToStart(id)));
      if (refusals.some((code) => code && code !== "conflict")) return;
    }
  }

  /** Why the run has to wait on, if it does. */
  async #tryToStart(id: string): Promise<ErrorCode | undefined> {
    const run = this.#runs.find(id);
    const plan = this.#runs.plan(id);
    if (!run || !plan || run.verdict) return undefined;
    const sessionId = run.openingId ?? newSessionId(plan.request);
    this.#runs.update(id, { openingId: sessionId });
    const opened = await attempt(async () => {
      const revoked = await revocation(this.#env, run.principal);
      if (revoked) {
        await this.#listener.finish(id, { status: "failed", error: revoked });
        return undefined;
      }
      await openBrowser(this.#env, run, plan, sessionId);
      return claimBrowser(this.#env, run, sessionId);
    }, id);

    if (!this.#isWaiting(run)) await releaseBrowser(this.#env, run, sessionId);
    else if (opened.ok) this.#listener.started(id, sessionId, opened.value);
    else if (isWorthWaiting(opened.failure)) {
      // The session's id stays: the browser may have opened all the same, and a new one would cost a new object.
      this.#runs.update(id, { waitingFor: opened.failure.message });
      return opened.failure.code;
    } else await this.#listener.finish(id, { status: "failed", error: opened.failure });
    return undefined;
  }

  #isWaiting({ id }: RunRecord): boolean {
    const run = this.#runs.find(id);
    return run !== undefined && !run.verdict;
  }
}
