import { openCredentials } from "../account/vault.ts";
import type { PerformOptions } from "../actions/declaration.ts";
import { type Action, declarationOf } from "../actions/registry.ts";
import { ignoreFailure } from "../browser/cdp.ts";
import { DocumentGone, type PagePlugin } from "../browser/page-document.ts";
import { readTab, type TabReadOptions } from "../browser/read-tab.ts";
import type { RemoteBrowser } from "../browser/remote-browser.ts";
import { screenshot } from "../browser/screenshot.ts";
import { type Cause, SavingDownload, type SettleOptions, Settling } from "../browser/settling.ts";
import { TabAccess } from "../browser/tab-access.ts";
import type { SettleRequest } from "../page/contract.ts";
import type { Caller } from "../protocol/caller.ts";
import { hasCode, TillerError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type {
  Download,
  FindResult,
  Observation,
  ObserveOptions,
  Preview,
  PreviewOptions,
  Snapshot,
  TextResult,
} from "../protocol/observation.ts";
import type { DestinationRisk } from "../protocol/session.ts";
import type { Deadline } from "../runtime/deadline.ts";
import type { Driver, Performed, Reading, ReadOptions } from "./driver.ts";
import { type CleanReading, cleanLines } from "./observation/lines.ts";
import { remember, toObservation } from "./observation/observation.ts";
import { dispatch, StepWithheld } from "./perform.ts";
import type { SessionState } from "./session-state.ts";

const PLUGIN_WAIT_MS = 10_000;

export class SessionDriver implements Driver {
  readonly #state: SessionState;
  readonly #browser: RemoteBrowser;
  readonly #caller: Caller;
  readonly #deadline: Deadline;
  #pluginCause: Cause | undefined;

  constructor(state: SessionState, browser: RemoteBrowser, caller: Caller, deadline: Deadline) {
    this.#state = state;
    this.#browser = browser;
    this.#caller = caller;
    this.#deadline = deadline;
  }

  async #access(): Promise<TabAccess> {
    return new TabAccess(
      this.#browser,
      await this.#deadline.race(this.#browser.activeTab()),
      this.#state.refs,
      this.#deadline,
    );
  }

  /** Looks at the active tab once it has settled. If that tab closes meanwhile, looks at the one that takes over. */
  async #settled<Value>(
    options: SettleOptions,
    look: (access: TabAccess, settle: SettleRequest | undefined) => Promise<Value>,
    stopsAtDownload = false,
  ): Promise<Value> {
    for (;;) {
      const access = await this.#access();
      const { cause } = options;
      const isSameTab = cause === undefined || cause.tab === access.tab;
      const settling = new Settling(
        access,
        isSameTab ? options : { ...options, cause: { tab: access.tab, requestsBefore: 0, frame: access.tab.top } },
      );
      try {
        return await settling.run((settle) => look(access, settle), stopsAtDownload);
      } catch (error) {
        if (!(error instanceof DocumentGone && access.tab.isClosed && this.#browser.isConnected)) throw error;
      }
    }
  }

  async #readOnce(
    access: TabAccess,
    options: TabReadOptions,
    settle: SettleRequest | undefined,
  ): Promise<CleanReading> {
    const state = this.#state;
    const [reading] = await Promise.all([
      readTab(access, options, settle),
      options.takeErrors && this.#deadline.race(this.#browser.refreshTitles()),
    ]);
    for (const error of reading.errors) state.failed(error);
    state.errors.countUnseen(reading.errorCount - reading.errors.length);
    return { ...reading, errors: [], ...cleanLines(reading, state.keyring.redactor, options.maxChars) };
  }

  #readOptions({
    max_chars: maxChars = LIMITS.defaultTreeChars,
    scope,
    boxes,
    attributes,
  }: ObserveOptions): TabReadOptions {
    return { maxChars, scope, boxes, attributes, takeErrors: true };
  }

  async #observe(options: ObserveOptions, cause?: Cause): Promise<Observation> {
    const state = this.#state;
    const kept = state.last?.navigationCount === this.#browser.navigationCount ? state.last.reading : undefined;
    const look = (access: TabAccess, settle: SettleRequest | undefined): Promise<CleanReading> =>
      this.#readOnce(access, this.#readOptions(options), settle);
    const reading = await this.#settled({ cause }, look, kept !== undefined).catch((error: unknown): CleanReading => {
      if (error instanceof SavingDownload && kept) return { ...kept, loadState: "loading", occlusionCheck: "skipped" };
      throw error;
    });
    return toObservation(state, this.#browser, reading, options);
  }

  position(): { url: string; navigationCount: number } {
    const { active, navigationCount } = this.#browser;
    return { url: this.#state.clean(active?.url ?? "about:blank", LIMITS.urlChars), navigationCount };
  }

  observe(options: ObserveOptions = {}): Promise<Observation> {
    return this.#observe(options);
  }

  async snapshot(options: ObserveOptions): Promise<Snapshot> {
    const reading = await this.#settled({}, (access, settle) =>
      this.#readOnce(access, { ...this.#readOptions(options), takeErrors: false }, settle),
    );
    remember(this.#state, reading);
    return {
      frame_id: this.#state.frames.issue(reading.navigationCount),
      tree: reading.tree,
      truncated: reading.truncated,
    };
  }

  async preview(options: PreviewOptions = {}): Promise<Preview> {
    const { keyring } = this.#state;
    const holdsSecret = (text: string): boolean => keyring.redactor.redact(text) !== text;
    const { reading, data } = await this.#settled({ images: true }, async (access, settle) => ({
      reading: await this.#readOnce(access, this.#readOptions(options), settle),
      data: await screenshot(access, keyring.redactor.isEmpty ? undefined : holdsSecret),
    }));
    return { ...toObservation(this.#state, this.#browser, reading, options), image: { mime_type: "image/jpeg", data } };
  }

  async read({ maxChars = LIMITS.treeChars, scope, details }: ReadOptions = {}): Promise<Reading> {
    if (scope) this.#state.keyring.refuseProbe(scope);
    const reading = await this.#settled({}, (access, settle) =>
      this.#readOnce(access, { maxChars, scope, details }, settle),
    );
    const { lines, truncated, challenge, navigationCount } = reading;
    const { clean, keyring } = this.#state;
    return {
      url: clean(reading.url, LIMITS.urlChars),
      title: clean(reading.title),
      lines,
      truncated,
      challenge: challenge && { ...challenge, sitekey: keyring.redactor.redactDeep(challenge.sitekey) },
      world: reading.neededProtocol ? "cdp" : "extension",
      navigationCount,
    };
  }

  /** A command sent while the tab fetches its next page would be held back, and then meet that page. */
  async #accessFor(action: Action): Promise<TabAccess> {
    const access = await this.#access();
    const { top, download } = access.tab;
    const wouldCutDownload = download?.isSaving && action.type === "navigate";
    if (!declarationOf(action).leavesPage || wouldCutDownload) await access.until(() => top.phase !== "fetching");
    return access;
  }

  async act(action: Action, frameId: string, options: ObserveOptions): Promise<Observation | FindResult | TextResult> {
    const { frames } = this.#state;
    const issuedBefore = this.#browser.navigationCount;
    frames.require(frameId, issuedBefore);
    const access = await this.#accessFor(action);
    if (this.#browser.navigationCount !== issuedBefore) frames.require(frameId, this.#browser.navigationCount);
    const { result, cause } = await dispatch(access, this.#state, this.#caller, action, {});
    if (result) return result;
    return this.#observe(options, cause).catch((error: unknown) => {
      // A client repeats an action on `stale_frame`, and this one has been done.
      if (!hasCode(error, "stale_frame", "element_not_found")) throw error;
      if (options.scope) return this.#observe({ ...options, scope: undefined });
      throw new TillerError(
        "navigation_failed",
        "The action was done, but the page keeps navigating and could not be read. Observe again.",
      );
    });
  }

  async #settleAfter(cause: Cause): Promise<void> {
    await this.#settled(
      { cause },
      async (access, settle) => settle && access.ask(access.tab.top.document, "finishAction", settle),
    );
  }

  async perform(action: Action, options: PerformOptions = {}): Promise<Performed> {
    const state = this.#state;
    const refusalBefore = this.#browser.lastRefusal;
    const access = await this.#accessFor(action);
    state.unsentForm = undefined;
    try {
      const { result, cause } = await dispatch(access, state, this.#caller, action, options);
      if (result) return { result };
      await this.#settleAfter(cause);
    } catch (error) {
      if (error instanceof StepWithheld) {
        state.withheld(error.withheld.kind, error.withheld.risk);
        return { withheld: error.withheld };
      }
      if (!(error instanceof TillerError)) throw error;
      const message = state.clean(error.message);
      if (error.code !== "destination_refused" || !options.gated) throw Object.assign(error, { message });
      return { withheld: { kind: "destination", risk: error.details?.risk as DestinationRisk, message } };
    }
    const refusal = this.#browser.lastRefusal;
    if (!options.gated || action.type === "wait") return {};
    if (refusal && refusal !== refusalBefore)
      return { withheld: { kind: "destination", risk: refusal.risk, message: state.clean(refusal.message) } };
    if (state.unsentForm)
      throw new TillerError("not_actionable", `The browser did not send the form. ${state.clean(state.unsentForm)}`, {
        attempted: true,
      });
    if (access.tab.failure)
      throw new TillerError(
        "navigation_failed",
        `The step led to a page that could not be loaded: ${access.tab.failure}.`,
      );
    return {};
  }

  async attachCredentials(ids: readonly string[]): Promise<void> {
    const credentials = await this.#deadline.race(openCredentials(this.#state.env, this.#caller, ids));
    await this.#state.keyring.attach(credentials, false);
  }

  async finishDownloads(): Promise<Download[]> {
    const { downloads } = this.#state;
    const isDone = (): boolean =>
      downloads.unfinished === 0 && !this.#browser.tabs.some(({ top }) => top.phase === "fetching");
    // In steps, since an expected download that never begins is given up on without an event.
    while (!(await this.#deadline.race(this.#browser.changes.until(isDone, 1000))));
    return downloads.list.map((download) => ({ ...download }));
  }

  async callPlugin<Result>(plugin: PagePlugin, method: string, argument?: unknown): Promise<Result[]> {
    const access = await this.#access();
    await ignoreFailure(access.ask(access.tab.top.document, "startAction", undefined));
    this.#pluginCause ??= { tab: access.tab, requestsBefore: access.tab.requests.started, frame: access.tab.top };
    const calls = access.inEveryFrame(
      (document) => document.callPlugin<Result>(plugin, method, argument),
      PLUGIN_WAIT_MS,
    );
    const results = await this.#deadline.race(Promise.allSettled(calls.values()));
    return results.flatMap((result) =>
      result.status === "fulfilled" && result.value !== undefined ? [result.value] : [],
    );
  }

  async settleAfterChange(): Promise<void> {
    this.#state.frames.invalidateAll();
    const { tab } = await this.#access();
    await this.#settleAfter(this.#pluginCause ?? { tab, requestsBefore: tab.requests.started, frame: tab.top });
  }
}
