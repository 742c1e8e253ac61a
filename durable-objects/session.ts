import { DurableObject } from "cloudflare:workers";
import { mcpOperations } from "../src/api/mcp/operations.ts";
import type { Caller } from "../src/protocol/caller.ts";
import { hasCode, TillerError } from "../src/protocol/errors.ts";
import type { Example } from "../src/protocol/journal.ts";
import type { Download } from "../src/protocol/observation.ts";
import type { BrowserChange, BrowserInfo, BrowserOptions, SessionEvent } from "../src/protocol/session.ts";
import { runOperations } from "../src/runs/steps/operations.ts";
import { questionOperations } from "../src/runs/steps/questions.ts";
import type { Env } from "../src/runtime/env.ts";
import { attempt, type Outcome, unwrap } from "../src/runtime/outcome.ts";
import { requireSessionReach, type SessionRpc, unknownSession } from "../src/runtime/session-stub.ts";
import { Lifetime } from "../src/session/lifetime.ts";
import { browserOperations } from "../src/session/operations.ts";
import { currentOwner, loadRecord, newRecord, sessionClosed } from "../src/session/record.ts";
import { extractOperations } from "../src/verbs/extract/operations.ts";
import { verbOperations } from "../src/verbs/operations.ts";

const operations = new Map(
  [
    ...browserOperations,
    ...verbOperations,
    ...extractOperations,
    ...runOperations,
    ...questionOperations,
    ...mcpOperations,
  ].map((operation) => [operation.name, operation]),
);

/** One for each session, named by its account's id and its own. An id that was never opened stores nothing. */
export class Session extends DurableObject<Env> implements SessionRpc {
  #lifetime: Lifetime | undefined;
  #opening: Promise<Outcome<BrowserInfo>> | undefined;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    const record = loadRecord(ctx.storage.kv);
    this.#lifetime = record && new Lifetime(env, ctx.storage, record);
  }

  get #session(): Lifetime {
    if (!this.#lifetime?.record.hasOpened) throw unknownSession();
    this.#lifetime.expireIfDue();
    return this.#lifetime;
  }

  get #activeSession(): Lifetime {
    const session = this.#session;
    if (!session.isActive) throw sessionClosed(session.record.info);
    return session;
  }

  async #purgeIfSpent(): Promise<void> {
    if (!this.#lifetime?.isSpent) return;
    this.#lifetime = undefined;
    await this.ctx.storage.deleteAll();
  }

  async #discardUnopened(): Promise<void> {
    await this.#lifetime?.close("closed");
    await this.#purgeIfSpent();
  }

  async #open(caller: Caller, id: string, options: BrowserOptions): Promise<BrowserInfo> {
    if (this.#lifetime?.record.hasOpened) return this.#session.record.info;
    await this.#discardUnopened();
    if (this.#lifetime)
      throw new TillerError("unavailable", "An earlier attempt is still being cleaned up. Try again.", {
        retry_after: 20,
      });
    const lifetime = new Lifetime(this.env, this.ctx.storage, newRecord(caller.accountId, id, options));
    this.#lifetime = lifetime;
    try {
      await lifetime.open(caller, options.url);
    } catch (error) {
      await this.#discardUnopened();
      if (!hasCode(error, "timeout")) throw error;
      const cause = options.url === undefined ? "The browser did not start" : "The first page did not load";
      throw new TillerError("timeout", `${cause} in time, so no session was opened. Try again.`);
    }
    return lifetime.record.info;
  }

  open(caller: Caller, id: string, options: BrowserOptions): Promise<Outcome<BrowserInfo>> {
    this.#opening ??= attempt(() => this.#open(caller, id, options), caller.requestId).finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  describe(): Promise<Outcome<BrowserInfo>> {
    return attempt(async () => {
      await this.#opening;
      const session = this.#session;
      await session.checkBrowser();
      return session.record.info;
    });
  }

  change(caller: Caller, change: BrowserChange): Promise<Outcome<BrowserInfo>> {
    return attempt(async () => {
      await this.#opening;
      const session = this.#activeSession;
      requireSessionReach(caller, session.record.info);
      await session.change(caller, change);
      return session.record.info;
    }, caller.requestId);
  }

  close(): Promise<Outcome<BrowserInfo>> {
    return attempt(async () => {
      await this.#opening;
      const session = this.#session;
      await session.close("closed");
      return session.record.info;
    });
  }

  erase(): Promise<Outcome<void>> {
    return attempt(async () => {
      await this.#opening;
      await this.#lifetime?.close("closed");
      this.#lifetime = undefined;
      await this.ctx.storage.deleteAll();
    });
  }

  async restart(): Promise<void> {
    await this.ctx.storage.sync();
    this.ctx.abort("restarted on request");
  }

  events(after: number): Promise<Outcome<SessionEvent[]>> {
    return attempt(() => this.#session.events.after(after));
  }

  example(caller: Caller): Promise<Outcome<Example>> {
    return attempt(async () => {
      const session = this.#session;
      if (caller.runId === undefined) await session.lookOnceMore();
      return { entries: session.state.journal.entries(caller.runId), options: session.record.options };
    }, caller.requestId);
  }

  extractedPages(seqs: number[]): Promise<Outcome<string[]>> {
    return attempt(() => this.#session.state.journal.pages(seqs));
  }

  downloads(): Promise<Outcome<Download[]>> {
    return attempt(() => this.#session.state.downloads.list);
  }

  call(callId: string, caller: Caller, name: string, input: unknown): Promise<Outcome<unknown>> {
    return attempt(async () => {
      const operation = operations.get(name);
      // New Worker code can reach an object that still runs the old.
      if (!operation)
        throw new TillerError("unavailable", "The service is being updated. Try again shortly.", { retry_after: 5 });
      const session = this.#session;
      requireSessionReach(caller, session.record.info);
      const work = (): Promise<Outcome<unknown>> =>
        attempt(
          async () => unwrap(await this.#activeSession.calls.serve(caller, operation, input as never)),
          caller.requestId,
        );
      const outcome = await session.billing.serve(
        { callId, caller, operation: name, input, metered: !operation.free },
        work,
      );
      // Whoever hears that the session is over may count on its slot being free.
      if (!session.isActive) await session.checkBrowser();
      // Another key may have attached a credential meanwhile.
      requireSessionReach(caller, session.record.info);
      return unwrap(outcome);
    }, caller.requestId);
  }

  async refund(callId: string, idempotencyKey: string | undefined): Promise<void> {
    await this.#lifetime?.billing.refund(callId, idempotencyKey);
  }

  claim(runId: string, until: number, isLent?: boolean): Promise<Outcome<BrowserInfo>> {
    return attempt(() => {
      const session = this.#activeSession;
      const owner = currentOwner(session.record) ?? runId;
      if (owner !== runId)
        throw new TillerError("conflict", `The run ${owner} owns this browser. Wait for it to end, or cancel it.`, {
          run_id: owner,
        });
      session.record.owner = { runId, until, isLent };
      session.save();
      return session.record.info;
    });
  }

  release(runId: string): Promise<Outcome<void>> {
    return attempt(() => {
      const session = this.#session;
      session.calls.abort(new TillerError("conflict", "This run no longer owns the browser."), runId);
      if (session.record.owner?.runId !== runId) return;
      session.record.owner = undefined;
      session.save();
    });
  }

  async returnQuota(): Promise<void> {
    await this.#lifetime?.billing.returnQuota();
  }

  override async alarm(info?: AlarmInvocationInfo): Promise<void> {
    await this.#lifetime?.tick(this.#opening !== undefined, info?.scheduledTime);
    if (!this.#opening) await this.#purgeIfSpent();
  }
}
