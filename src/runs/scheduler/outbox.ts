// Sends a run's callbacks: one for each question that it asks, and one when it has ended.
import PQueue from "p-queue";
import type { CallbackState } from "../../protocol/runs.ts";
import type { Env } from "../../runtime/env.ts";
import { attempt } from "../../runtime/outcome.ts";
import { unseal } from "../../runtime/sealed.ts";
import { type RunRecord, secretBinding } from "../records.ts";
import { afterAttempt, CALLBACK_TIMEOUT_MS, sendCallback } from "./callback.ts";
import { owedCallback, type RunStore } from "./run-store.ts";

const RESTART_MS = 5000;
/** A Worker's seventh request waits, unsent, for the headers of one of six, while its own time runs. One is left free. */
const SENT_AT_ONCE = 5;

const questionOf = (run: RunRecord): number | undefined => (run.finished_at ? undefined : run.question?.number);
const afterAttemptEnds = (): string => new Date(Date.now() + CALLBACK_TIMEOUT_MS + RESTART_MS).toISOString();

export class Outbox {
  readonly #env: Env;
  readonly #runs: RunStore;
  readonly #queue = new PQueue({ concurrency: SENT_AT_ONCE });
  /** The runs in the queue whose turn has not come. */
  readonly #waiting = new Set<string>();

  constructor(env: Env, runs: RunStore) {
    this.#env = env;
    this.#runs = runs;
  }

  /** Waiting for a turn is no attempt. Meanwhile the callback is put off, so that it is due again after a restart. */
  async send(run: RunRecord): Promise<void> {
    const owed = owedCallback(run);
    if (!owed) return;
    this.#store(run, { ...owed, next_attempt_at: afterAttemptEnds() });
    if (this.#waiting.has(run.id)) return;
    this.#waiting.add(run.id);
    await this.#queue.add(async () => {
      this.#waiting.delete(run.id);
      const now = this.#runs.find(run.id);
      if (now) await this.#attempt(now);
    });
  }

  #store(run: RunRecord, callback: CallbackState): void {
    const number = questionOf(run);
    const now = this.#runs.find(run.id);
    const isOver = callback.state !== "pending" && { sealedCallbackSecret: undefined };
    if (now && number === undefined) this.#runs.update(run.id, { callback, ...isOver });
    // A question that has been answered needs no further word.
    else if (now?.question?.callback && now.question.number === number)
      this.#runs.update(run.id, { question: { ...now.question, callback } });
  }

  async #attempt(run: RunRecord): Promise<void> {
    const owed = owedCallback(run);
    if (!owed) return;
    // Stored first: should this object restart meanwhile, the attempt counts and the next one is due.
    const sending = { ...owed, attempts: owed.attempts + 1, next_attempt_at: afterAttemptEnds() };
    this.#store(run, sending);
    const info = this.#runs.describe(run.id);
    const sent = await attempt(async () => {
      const secret = await unseal<string>(this.#env, secretBinding(run), run.sealedCallbackSecret ?? "");
      return sendCallback(this.#env, sending.url, secret, info, questionOf(run));
    }, run.id);
    this.#store(run, afterAttempt(sending, sent.ok ? sent.value : { error: sent.failure.message }, Date.now()));
  }
}
