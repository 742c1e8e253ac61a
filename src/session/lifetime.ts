// One session from its opening to its purge.

import { credentialsOfProfile, loadProfile } from "../account/profiles.ts";
import { openCredentials } from "../account/vault.ts";
import { endBrowser, launchBrowser } from "../browser/binding.ts";
import { describeFile } from "../files/files.ts";
import { allowedUrl } from "../policy/typed-url.ts";
import { type Caller, unionOf } from "../protocol/caller.ts";
import { TillerError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { pageAddress } from "../protocol/page-address.ts";
import type { BrowserChange, CloseReason } from "../protocol/session.ts";
import { Deadline, within } from "../runtime/deadline.ts";
import type { Env } from "../runtime/env.ts";
import { log, logFault } from "../runtime/log.ts";
import { attempt } from "../runtime/outcome.ts";
import { Billing } from "./billing.ts";
import { Calls } from "./calls.ts";
import { BrowserConnection } from "./connection.ts";
import { Driver } from "./driver.ts";
import { Events } from "./events.ts";
import { succeeded } from "./perform.ts";
import { ProfileKeeper } from "./profile-keeper.ts";
import { Reader } from "./reading.ts";
import { currentOwner, type SessionRecord, saveRecord, sessionClosed } from "./record.ts";
import { SessionState } from "./session-state.ts";

const HEARTBEAT_MS = 20_000;
/** Only an alarm wakes an object that has restarted, and until then nothing guards its browser. */
const WATCH_MS = 2000;
/** Leaves time within the call's limit to close a browser whose first page never came. */
const OPENING_MS = LIMITS.callMs - 3000;
const LAST_LOOK_MS = 2000;
const CHECK_WAIT_MS = 10_000;

export class Lifetime {
  readonly record: SessionRecord;
  readonly billing: Billing;
  readonly events: Events;
  readonly state: SessionState;
  readonly calls: Calls;
  readonly #env: Env;
  readonly #storage: DurableObjectStorage;
  readonly #connection: BrowserConnection;
  readonly #profile: ProfileKeeper | undefined;
  #windingUp: Promise<void> | undefined;
  /** After a restart, the first alarm is a heartbeat, and so reconnects. */
  #heartbeatAt = 0;

  constructor(env: Env, storage: DurableObjectStorage, record: SessionRecord) {
    const { accountId, options, info } = record;
    this.#env = env;
    this.#storage = storage;
    this.record = record;
    this.billing = new Billing(env, storage, accountId, info.id);
    this.events = new Events(storage.sql);
    this.#profile =
      options.profile === undefined
        ? undefined
        : new ProfileKeeper({
            env,
            storage,
            accountId,
            sessionId: info.id,
            name: options.profile,
            browser: () => this.#connection.browser(),
            clean: (text) => this.state.clean(text),
            logEvent: (fields) => this.events.add("profile", fields),
          });
    this.state = new SessionState({
      env,
      storage,
      accountId,
      sessionId: info.id,
      options,
      profile: this.#profile,
      logEvent: (type, fields) => this.isActive && this.events.add(type, fields),
      credentialIds: () => record.info.credential_ids,
      noteCredentials: (ids) => this.noteCredentials(ids),
      notePage: (url) => this.#notePage(url),
      disconnected: () => this.#connection.reconnectNow(),
    });
    this.#connection = new BrowserConnection(
      this.state,
      () => record.browserId,
      (cause) => void (record.hasOpened && this.close("browser_lost", cause)),
    );
    this.calls = new Calls({
      record,
      state: this.state,
      connection: this.#connection,
      billing: this.billing,
      events: this.events,
    });
  }

  get isActive(): boolean {
    return this.record.info.status === "active";
  }

  save(): void {
    saveRecord(this.#storage.kv, this.record);
  }

  #notePage(address: string): void {
    const url = pageAddress(address);
    if (!url || url === this.record.info.url || !this.isActive) return;
    this.record.info = { ...this.record.info, url };
    this.save();
  }

  /** From here on, only a key that has these credentials reaches the session. */
  async noteCredentials(ids: readonly string[]): Promise<void> {
    const { record } = this;
    const credential_ids = unionOf(record.info.credential_ids, ids);
    if (credential_ids.length === (record.info.credential_ids?.length ?? 0)) return;
    record.info = { ...record.info, credential_ids };
    this.save();
    if (record.hasOpened) await this.billing.heartbeat(record.info);
  }

  /** Whatever can be refused without a browser is refused before one is launched. If this throws, call `close`. */
  async open(caller: Caller, url: string | undefined): Promise<void> {
    const { record, state } = this;
    const { accountId, options } = record;
    using deadline = new Deadline(OPENING_MS);
    if (url !== undefined) allowedUrl(url, state.policy);
    // From here on, the alarm cleans up after an opening that a restart cuts short.
    this.save();
    await this.#storage.setAlarm(Date.now() + WATCH_MS);
    this.#heartbeatAt = Date.now() + HEARTBEAT_MS;
    const [credentials, profile, ...files] = await Promise.all([
      openCredentials(this.#env, caller, options.credential_ids),
      options.profile === undefined
        ? undefined
        : loadProfile(this.#env, accountId, options.profile, caller.credentialIds),
      ...options.file_ids.map((id) => describeFile(this.#env, caller, id)),
    ]);
    // Asked after the profile was loaded, so that it covers every login in it.
    const ofProfile = await credentialsOfProfile(this.#env, caller, options.profile);
    await this.noteCredentials(unionOf(ofProfile, ...files.map((file) => file.credential_ids)));
    await state.keyring.attach(credentials, true);
    if (url !== undefined) this.#notePage(state.clean(allowedUrl(url, state.policy).href));
    await this.billing.admit(caller, record.info, options);
    record.browserId = await launchBrowser(this.#env, deadline);
    this.save();

    const browser = await deadline.race(this.#connection.browser()).catch((error: unknown) => {
      const isLost = error instanceof TillerError && error.code === "session_closed";
      throw isLost
        ? new TillerError("unavailable", "The browser was gone as soon as it had started. Try again.", {
            retry_after: 1,
          })
        : error;
    });
    this.events.add("opened", { request_id: caller.requestId });
    if (this.#profile) await deadline.race(this.#profile.restore(browser, profile, ofProfile));
    if (url !== undefined)
      succeeded(
        await new Driver(state, browser, caller, deadline).perform({ type: "navigate", url }, { kind: "caller" }),
      );
    record.hasOpened = true;
    this.save();
    log("session_opened", { request_id: caller.requestId, account_id: accountId, session_id: record.info.id });
  }

  /** Sets a new end, and stages more files. */
  async change(caller: Caller, { ttl_seconds, file_ids = [] }: BrowserChange): Promise<void> {
    const { record } = this;
    const files = await Promise.all(file_ids.map((id) => describeFile(this.#env, caller, id)));
    if (!this.isActive) throw sessionClosed(record.info);
    const staged = unionOf(record.options.file_ids, file_ids);
    if (staged.length > LIMITS.stagedFiles)
      throw new TillerError("invalid_request", `file_ids: a session holds ${LIMITS.stagedFiles} staged files at most.`);
    const expires_at = ttl_seconds ? new Date(Date.now() + ttl_seconds * 1000).toISOString() : record.info.expires_at;
    const owner = currentOwner(record);
    if (owner && expires_at < record.info.expires_at)
      throw new TillerError("conflict", `The run ${owner} owns this browser, so its time cannot be cut.`, {
        run_id: owner,
      });
    record.options.file_ids = staged;
    record.info = { ...record.info, expires_at };
    this.save();
    await this.noteCredentials(unionOf(...files.map((file) => file.credential_ids)));
    await this.billing.heartbeat(record.info);
  }

  /** Closes the session if its time is up, since an alarm may come late. */
  expireIfDue(): void {
    if (this.isActive && Date.now() >= Date.parse(this.record.info.expires_at)) void this.close("expired");
  }

  /** After a restart the browser has no guards, and may be gone. */
  async checkBrowser(): Promise<void> {
    if (this.isActive) await attempt(() => within(CHECK_WAIT_MS, this.#connection.browser()));
    await this.#windingUp;
  }

  close(reason: CloseReason, cause?: string): Promise<void> {
    const { record } = this;
    if (this.isActive) {
      const closedAt = Math.min(Date.now(), Date.parse(record.info.expires_at));
      this.events.add("closed", { reason });
      record.info = {
        ...record.info,
        status: "closed",
        closed_at: new Date(closedAt).toISOString(),
        close_reason: reason,
        close_cause: cause,
      };
      record.owner = undefined;
      this.save();
      this.calls.abort(sessionClosed(record.info));
      log("session_closed", { account_id: record.accountId, session_id: record.info.id, reason, cause });
    }
    this.#windingUp ??= this.#windUp().finally(() => {
      this.#windingUp = undefined;
    });
    return this.#windingUp;
  }

  /** An act ends without reading the page, which may be showing the confirmation that a recording needs. */
  async lookOnceMore(): Promise<void> {
    const { journal } = this.state;
    if (journal.awaitsReading && !this.#connection.isEnded && this.record.info.close_reason !== "browser_lost") {
      using deadline = new Deadline(LAST_LOOK_MS);
      await attempt(async () =>
        new Reader(this.state, await deadline.race(this.#connection.browser()), deadline).read({
          maxChars: LIMITS.defaultTreeChars,
        }),
      );
    }
    journal.save();
  }

  /** Each part is done once. What fails is left for the alarm to try again. */
  async #windUp(): Promise<void> {
    const { record } = this;
    const { browserId, hasOpened } = record;
    if (hasOpened) await this.lookOnceMore();
    const isReachable =
      browserId && hasOpened && record.info.close_reason !== "browser_lost" && !this.#connection.isEnded;
    const warnings = isReachable ? await this.#profile?.save() : undefined;
    if (warnings?.length) record.info = { ...record.info, warnings };
    this.#profile?.end();
    this.#connection.end(record.info);
    this.state.keyring.discard();
    const parts = [
      browserId && endBrowser(this.#env, browserId).then(() => Object.assign(record, { browserId: undefined })),
      !record.isReleased &&
        this.billing.release(record.info, hasOpened).then(() => Object.assign(record, { isReleased: true })),
    ];
    for (const part of await Promise.allSettled(parts))
      if (part.status === "rejected") logFault("close_incomplete", part.reason);
    this.save();
    await this.#storage.setAlarm(this.#isWoundUp ? this.#purgeAt : Date.now() + HEARTBEAT_MS);
  }

  get #isWoundUp(): boolean {
    return this.record.browserId === undefined && this.record.isReleased === true;
  }

  get #purgeAt(): number {
    return Date.parse(this.record.info.closed_at ?? "") + (this.record.hasOpened ? LIMITS.eventRetentionMs : 0);
  }

  /** Nothing of it has to be kept any longer. */
  get isSpent(): boolean {
    return !this.isActive && this.#isWoundUp && Date.now() >= this.#purgeAt;
  }

  /** One alarm drives the heartbeat, the usage report, expiry and whatever closing has left undone. */
  async tick(isOpening: boolean, scheduledAt = Number.POSITIVE_INFINITY): Promise<void> {
    const { info, hasOpened } = this.record;
    const expiresAt = Date.parse(info.expires_at);
    if (!isOpening) {
      if (!this.isActive || !hasOpened) return this.close("closed");
      if (Date.now() >= expiresAt) return this.close("expired");
    }
    await this.#storage.setAlarm(
      Math.max(Date.now() + (isOpening ? 1000 : 0), Math.min(Date.now() + WATCH_MS, expiresAt)),
    );
    if (isOpening || scheduledAt < this.#heartbeatAt) return this.#connection.restoreIfDropped();
    this.#heartbeatAt = Date.now() + HEARTBEAT_MS;
    await Promise.all([
      attempt(() => this.#connection.heartbeat()),
      this.billing.heartbeat(info),
      this.#profile?.save(),
    ]);
  }
}
