import PQueue from "p-queue";
import { fingerprintOf, IdempotentAnswers } from "../account/idempotent-answers.ts";
import { type QuotaBlock, quotaExceeded } from "../account/lease.ts";
import { recallQuota } from "../account/quota.ts";
import { type AccountStub, askAccount } from "../account/stub.ts";
import { requestsIn } from "../account/tally.ts";
import type { Caller } from "../protocol/caller.ts";
import type { BrowserInfo, BrowserOptions } from "../protocol/session.ts";
import { monthOf } from "../protocol/usage.ts";
import type { Env } from "../runtime/env.ts";
import { logFault } from "../runtime/log.ts";
import { type Outcome, toFailure, unwrap } from "../runtime/outcome.ts";
import { Meter } from "./meter.ts";

export interface SessionCall {
  callId: string;
  caller: Caller;
  operation: string;
  input: unknown;
  metered: boolean;
}

type Work = () => Promise<Outcome<unknown>>;

/** A session's tie to its account. It lives in the session object, and is made anew after each restart. */
export class Billing {
  readonly #env: Env;
  readonly #accountId: string;
  readonly #sessionId: string;
  readonly #meter: Meter;
  readonly #idempotentAnswers: IdempotentAnswers<unknown>;
  /** Reports go one at a time, since each replaces the block of quota that the last one brought. */
  readonly #reports = new PQueue({ concurrency: 1 });
  /** In memory only: the account may have taken it back by the time the object restarts. */
  #block: QuotaBlock | undefined;
  #callsInFlight = 0;
  /** The metered calls under way whose answer somebody still waits for. */
  readonly #awaited = new Set<string>();

  constructor(env: Env, storage: DurableObjectStorage, accountId: string, sessionId: string) {
    this.#env = env;
    this.#accountId = accountId;
    this.#sessionId = sessionId;
    this.#meter = new Meter(storage.kv);
    this.#idempotentAnswers = new IdempotentAnswers(env, storage, `${accountId}/${sessionId}`);
  }

  /** Before the browser is launched. Throws if the account may not open this session. */
  async admit(caller: Caller, info: BrowserInfo, { profile }: BrowserOptions): Promise<void> {
    const needsProfileAlone = caller.runId !== undefined;
    const apply = (): Promise<Outcome<QuotaBlock>> =>
      this.#ask((account) => account.admitSession(info, profile, needsProfileAlone));
    const first = await apply();
    const mayBeHeld = !first.ok && first.failure.code === "quota_exceeded";
    this.#block = unwrap(mayBeHeld && (await this.#recallQuota()) ? await apply() : first);
    this.#meter.start(info);
  }

  /** Around every operation, before it joins the queue, on a closed session too. The outcome is redacted already. */
  async serve({ callId, caller, operation, input, metered }: SessionCall, work: Work): Promise<Outcome<unknown>> {
    const perform = metered ? () => this.#metered(callId, caller, work) : work;
    try {
      if (caller.idempotencyKey === undefined) return await perform();
      const fingerprint = await fingerprintOf(caller.keyId, operation, input);
      return await this.#idempotentAnswers.once(caller.idempotencyKey, fingerprint, perform);
    } catch (error) {
      return { ok: false, failure: toFailure(error, caller.requestId) };
    } finally {
      this.#awaited.delete(callId);
    }
  }

  /** The call's answer never reached the Worker. It is free, unless a repeat with its key would get that answer. */
  async refund(callId: string, idempotencyKey: string | undefined): Promise<void> {
    if (idempotencyKey !== undefined && (await this.#idempotentAnswers.keepsAnswer(idempotencyKey))) return;
    this.#awaited.delete(callId);
    if (this.#meter.refund(callId)) await this.#reportIfPossible();
  }

  countInference({
    calls,
    inputTokens,
    outputTokens,
  }: {
    calls: number;
    inputTokens: number;
    outputTokens: number;
  }): void {
    this.#meter.count({ inferenceCalls: calls, inputTokens, outputTokens });
    // A call can end after its session has.
    if (!this.#isOpen) void this.#reportIfPossible();
  }

  /** From the session's alarm, every 20 seconds while it is open. What fails to arrive goes with the next one. */
  async heartbeat(info: BrowserInfo): Promise<void> {
    this.#meter.advance(info);
    await this.#reportIfPossible();
  }

  /** Another session has run out. This one's next block is its share of what is left, which by now is little or nothing. */
  returnQuota(): Promise<void> {
    return this.#reportIfPossible();
  }

  /** Once the session has closed, or failed to open. If it throws, the alarm calls it again. */
  async release(info: BrowserInfo, opened: boolean): Promise<void> {
    if (opened) {
      this.#meter.advance(info);
      return this.#reports.add(() => this.#report(false));
    }
    this.#meter.discard();
    await this.#reports.add(() => this.#ask((account) => account.forgetSession(this.#sessionId)));
  }

  get #isOpen(): boolean {
    return this.#meter.reading?.info.status === "active";
  }

  /** Failures are free. A request counts against the quota from its start, so that calls at once cannot overdraw it. */
  async #metered(callId: string, caller: Caller, work: Work): Promise<Outcome<unknown>> {
    this.#awaited.add(callId);
    try {
      if (!this.#takeRequest()) await this.#takeRequestFromAccount();
    } catch (error) {
      return { ok: false, failure: toFailure(error, caller.requestId) };
    }
    let outcome: Outcome<unknown>;
    try {
      outcome = await work();
    } finally {
      this.#callsInFlight--;
    }
    if (outcome.ok && this.#awaited.has(callId)) this.#meter.countRequest(callId);
    // The last requests of a quota are leased singly, and another session may need the one that a failure left.
    const hasSingleToReturn = !outcome.ok && this.#spareRequests === 1;
    if (hasSingleToReturn || (outcome.ok && !this.#isOpen)) await this.#reportIfPossible();
    return outcome;
  }

  get #spareRequests(): number {
    const month = monthOf(Date.now());
    if (this.#block?.month !== month) return 0;
    return this.#block.ceiling - requestsIn(this.#meter.reading?.days ?? {}, month) - this.#callsInFlight;
  }

  /** A closed session needs no quota to say that it is closed. */
  #takeRequest(): boolean {
    if (this.#spareRequests <= 0 && this.#isOpen) return false;
    this.#callsInFlight++;
    return true;
  }

  async #takeRequestFromNewBlock(): Promise<boolean> {
    if (this.#takeRequest()) return true;
    await this.#report(true);
    return this.#takeRequest();
  }

  async #takeRequestFromAccount(): Promise<void> {
    const take = (): Promise<boolean> => this.#reports.add(() => this.#takeRequestFromNewBlock());
    if (await take()) return;
    if ((await this.#recallQuota()) && (await take())) return;
    throw quotaExceeded();
  }

  /** Never call it from the queue of reports, since a holder may be asking the same of this session. */
  #recallQuota(): Promise<boolean> {
    return recallQuota(this.#env, this.#accountId, this.#sessionId);
  }

  async #report(needsQuota: boolean): Promise<void> {
    const { reading } = this.#meter;
    if (!reading) return;
    // Without a quota there is nothing to give back, and calls carry on while the account is asked.
    if (this.#block?.ceiling !== Number.POSITIVE_INFINITY) this.#block = undefined;
    const { info, days } = reading;
    const report = { info, days, month: monthOf(Date.now()), callsInFlight: this.#callsInFlight, needsQuota };
    this.#block = await this.#ask((account) => account.reportSession(report));
  }

  async #reportIfPossible(): Promise<void> {
    await this.#reports.add(() => this.#report(false)).catch((error) => logFault("usage_report_failed", error));
  }

  #ask<Value>(question: (account: AccountStub) => Promise<Value>): Promise<Value> {
    return askAccount(this.#env, this.#accountId, question);
  }
}
