// Gives each call its turn and its deadline. Whatever a call answers, or fails with, leaves through here.
import PQueue from "p-queue";
import { DocumentGone } from "../browser/page-document.ts";
import { explainTimeout } from "../browser/recovery.ts";
import type { Caller } from "../protocol/caller.ts";
import { hasCode, TillerError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { Deadline, within } from "../runtime/deadline.ts";
import { callTimeoutMs } from "../runtime/env.ts";
import { attempt, type Outcome, toFailure } from "../runtime/outcome.ts";
import { requireSessionReach } from "../runtime/session-stub.ts";
import type { Billing } from "./billing.ts";
import type { BrowserConnection } from "./connection.ts";
import { Driver } from "./driver.ts";
import type { Events } from "./events.ts";
import { isTransferring } from "./late-work.ts";
import type { AnyOperation, OperationContext } from "./operation.ts";
import { currentOwner, type SessionRecord } from "./record.ts";
import type { SessionState } from "./session-state.ts";

/** What an operation gets, once its deadline has passed, to say how far it came. */
const LAST_WORD_MS = 150;
const SHUTDOWN_MS = 1500;
const LOSS_WAIT_MS = 5000;

/** Tiller's own words and ids, and text that was redacted before it was rendered. A secret may be spelled like them. */
const STRUCTURAL_KEYS: ReadonlySet<string> = new Set([
  "tree",
  "encodedId",
  "ref",
  "action",
  "role",
  "failure",
  "code",
  "withheld",
  "provenance",
  "stats",
  "frame_id",
  "observation",
  "data",
  "warnings",
  "result",
]);

export interface CallsHome {
  record: SessionRecord;
  state: SessionState;
  connection: BrowserConnection;
  billing: Billing;
  events: Events;
}

export class Calls {
  readonly #home: CallsHome;
  readonly #turns = new PQueue({ concurrency: 1 });
  /** A run's step may take minutes, and others may watch meanwhile. */
  readonly #onlookers = new PQueue({ concurrency: 1 });
  readonly #deadlines = new Map<Deadline, Caller>();

  constructor(home: CallsHome) {
    this.#home = home;
  }

  /** Ends the calls that are waiting or under way: all of them, or one run's. */
  abort(reason: TillerError, runId?: string): void {
    for (const [deadline, caller] of this.#deadlines)
      if (runId === undefined || caller.runId === runId) deadline.abort(reason);
  }

  #requireOwnership(caller: Caller, changesPage: boolean): void {
    const owner = currentOwner(this.#home.record);
    if (caller.runId !== undefined && caller.runId !== owner)
      throw new TillerError("conflict", "This run no longer owns the browser.");
    if (owner === undefined || owner === caller.runId || !changesPage || this.#home.record.owner?.isLent) return;
    throw new TillerError("conflict", `The run ${owner} owns this browser. Wait for it to end, or cancel it.`, {
      run_id: owner,
    });
  }

  async #run(caller: Caller, operation: AnyOperation, input: never, deadline: Deadline): Promise<unknown> {
    const { record, state, connection, billing } = this.#home;
    deadline.signal.throwIfAborted();
    // The call before it may have attached a credential.
    requireSessionReach(caller, record.info);
    this.#requireOwnership(caller, operation.changesPage(input));
    const browser = await deadline.race(connection.browser());
    const driver = new Driver(state, browser, caller, deadline);
    driver.isOnlooker = (currentOwner(record) ?? caller.runId) !== caller.runId;
    if (caller.runId !== undefined) {
      const outwaitsTransfers = operation.outwaitsTransfers?.(input) ?? true;
      deadline.pauseWhile(() => state.turns.isStepHeldUp || (outwaitsTransfers && isTransferring(driver)));
    }
    const context: OperationContext = {
      env: state.env,
      caller,
      sessionId: record.info.id,
      options: record.options,
      deadline,
      driver,
      ownedByAnotherRun: driver.isOnlooker,
      redact: (value) => state.keyring.redactor.redactDeep(value),
      countInference: (usage) => billing.countInference(usage),
    };
    try {
      return await this.#answer(context, operation, input);
    } catch (error) {
      // An error that was made elsewhere, such as the deadline's, does not know how far the call had come.
      if (driver.effect === "none") throw error;
      const { code, message, details } = toFailure(error, caller.requestId);
      throw new TillerError(code, message, { ...details, effect: driver.effect });
    }
  }

  async #answer(context: OperationContext, operation: AnyOperation, input: never): Promise<unknown> {
    const { deadline, driver } = context;
    const { browser } = driver;
    const tab = browser.active;
    const movesBefore = tab?.moves;
    const work = operation.run(context, input).then((value) => ({ value }));
    try {
      const answer = await deadline
        .race(work)
        .catch(
          async (error: unknown) =>
            (deadline.signal.aborted && (await within(LAST_WORD_MS, work))) || Promise.reject(error),
        );
      if (!browser.isConnected && !operation.isRedacted) await this.#requireBrowserAlive(deadline);
      return answer.value;
    } catch (error) {
      // A browser that is shutting down closes its tabs first, which looks as if the page had moved on.
      if (
        hasCode(error, "outcome_unknown") ||
        error instanceof DocumentGone ||
        (tab?.isClosed && hasCode(error, "unavailable")) ||
        !(error instanceof TillerError)
      ) {
        const isExplained = (): boolean => !browser.isConnected || tab?.moves !== movesBefore;
        await browser.changes.until(isExplained, Math.min(SHUTDOWN_MS, deadline.remainingMs));
      }
      if (browser.isConnected) throw error === deadline.signal.reason ? explainTimeout(browser, error) : error;
      await this.#requireBrowserAlive(deadline);
      throw browser.dropped;
    } finally {
      // It would stop a navigation or a script of the run's.
      if (hasCode(deadline.signal.reason, "timeout") && !driver.isOnlooker) this.#home.connection.recover();
    }
  }

  /** After the line has dropped, `session_closed` is the truer answer if the browser is gone for good. */
  async #requireBrowserAlive(deadline: Deadline): Promise<void> {
    await within(Math.min(LOSS_WAIT_MS, deadline.remainingMs), this.#home.connection.browser()).catch(
      (error: unknown) => hasCode(error, "session_closed") && Promise.reject(error),
    );
  }

  #takeTurn(caller: Caller, operation: AnyOperation, input: never): Promise<unknown> {
    const { record, state } = this.#home;
    this.#requireOwnership(caller, operation.changesPage(input));
    const queue =
      (currentOwner(record) ?? caller.runId) === caller.runId || record.owner?.isLent ? this.#turns : this.#onlookers;
    if (queue.size >= LIMITS.waitingCalls) {
      throw new TillerError(
        "rate_limited",
        `${LIMITS.waitingCalls} calls are already waiting on this session. Send them one at a time.`,
        { retry_after: 1 },
      );
    }
    const deadline = new Deadline(operation.timeoutMs?.(input) ?? callTimeoutMs(state.env));
    this.#deadlines.set(deadline, caller);
    // Only a call that is still waiting leaves the queue early: one that has started keeps its turn until it has ended.
    const waiting = new AbortController();
    const leave = (): void => waiting.abort(deadline.signal.reason);
    deadline.signal.addEventListener("abort", leave);
    const turn = (): Promise<unknown> => {
      deadline.signal.removeEventListener("abort", leave);
      return this.#run(caller, operation, input, deadline);
    };
    return queue.add(turn, { signal: waiting.signal }).finally(() => {
      this.#deadlines.delete(deadline);
      deadline[Symbol.dispose]();
    });
  }

  async serve(caller: Caller, operation: AnyOperation, input: never): Promise<Outcome<unknown>> {
    const { state, events } = this.#home;
    const startedAt = Date.now();
    const outcome = await attempt(async () => {
      const value = await this.#takeTurn(caller, operation, input);
      await state.keyring.saved;
      return operation.isRedacted ? value : state.keyring.redactor.redactDeep(value, STRUCTURAL_KEYS);
    }, caller.requestId);
    events.add("call", {
      call: operation.name,
      ...operation.summary?.(input),
      request_id: caller.requestId,
      run_id: caller.runId,
      ok: outcome.ok,
      error: outcome.ok ? undefined : outcome.failure.code,
      duration_ms: Date.now() - startedAt,
    });
    return outcome.ok
      ? outcome
      : { ok: false, failure: { ...outcome.failure, message: state.clean(outcome.failure.message, LIMITS.urlChars) } };
  }
}
