// Sends a run's callbacks: one for each question that it asks, and one when it has ended.
import type { CallbackState } from "../../protocol/runs.ts";
import type { Env } from "../../runtime/env.ts";
import { attempt } from "../../runtime/outcome.ts";
import { unseal } from "../../runtime/sealed.ts";
import { type RunRecord, secretBinding } from "../records.ts";
import { afterAttempt, CALLBACK_TIMEOUT_MS, sendCallback } from "./callback.ts";
import { owedCallback, type RunStore } from "./run-store.ts";

const RESTART_MS = 5000;

export async function sendOwedCallback(env: Env, runs: RunStore, run: RunRecord): Promise<void> {
  const owed = owedCallback(run);
  if (!owed) return;
  const number = run.finished_at ? undefined : run.question?.number;
  const store = (callback: CallbackState): void => {
    const now = runs.find(run.id);
    const isOver = callback.state !== "pending" && { sealedCallbackSecret: undefined };
    if (now && number === undefined) runs.update(run.id, { callback, ...isOver });
    // A question that has been answered needs no further word.
    else if (now?.question?.callback && now.question.number === number)
      runs.update(run.id, { question: { ...now.question, callback } });
  };
  // Stored first: should this object restart meanwhile, the attempt counts and the next one is due.
  const retryAt = new Date(Date.now() + CALLBACK_TIMEOUT_MS + RESTART_MS).toISOString();
  const sending = { ...owed, attempts: owed.attempts + 1, next_attempt_at: retryAt };
  store(sending);
  const info = runs.describe(run.id);
  const sent = await attempt(async () => {
    const secret = await unseal<string>(env, secretBinding(run), run.sealedCallbackSecret ?? "");
    return sendCallback(env, sending.url, secret, info, number);
  }, run.id);
  store(afterAttempt(sending, sent.ok ? sent.value : { error: sent.failure.message }, Date.now()));
}
