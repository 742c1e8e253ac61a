// Reading the active tab once it has settled: as an observation, a snapshot, a preview, or lines for Tiller's own use.

import { rawPageText } from "../actions/reading.ts";
import { DocumentGone } from "../browser/page-document.ts";
import { placedTexts } from "../browser/placed-texts.ts";
import { readTab, type TabReading, type TabReadOptions } from "../browser/read-tab.ts";
import type { RemoteBrowser } from "../browser/remote-browser.ts";
import { type SecretFinder, screenshot } from "../browser/screenshot.ts";
import { type Cause, SavingDownload, type SettleOptions, Settling } from "../browser/settling.ts";
import { TabAccess } from "../browser/tab-access.ts";
import type { SettleRequest } from "../page/contract.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Observation, ObserveOptions, Preview, PreviewOptions, Snapshot } from "../protocol/observation.ts";
import type { Deadline } from "../runtime/deadline.ts";
import type { FragmentHider } from "../secrets/redactor.ts";
import { type CleanReading, cleanLines, type Reading } from "./observation/lines.ts";
import { remember, toObservation } from "./observation/observation.ts";
import { wholeText } from "./observation/redact-lines.ts";
import { readUnlessUnchanged } from "./observation/unchanged.ts";
import type { SessionState } from "./session-state.ts";

/** After this, an onlooker is shown the page as it was before the step. */
const STEP_WAIT_MS = 2000;

export interface ReadOptions {
  /** The default is the whole page. A bounded reading keeps what is near the viewport. */
  maxChars?: number;
  /** A ref, a landmark role such as "main", or a CSS selector. `element_not_found` if nothing matches. */
  scope?: string;
  /** Fills `details` on every target. */
  details?: boolean;
}

function toReadOptions({ max_chars, scope, boxes, attributes }: ObserveOptions): TabReadOptions {
  return { maxChars: max_chars ?? LIMITS.defaultTreeChars, scope, boxes, attributes, takeErrors: true };
}

/** Bound to one call and its deadline. Failures are TillerErrors, and everything returned has been redacted. */
export class Reader {
  readonly state: SessionState;
  readonly browser: RemoteBrowser;
  readonly deadline: Deadline;
  /** Another caller's run owns the browser, and nothing that is done here may bear on it. */
  isOnlooker = false;
  /** The page is read as it settles, which spares `observeAfterStep` a round trip. */
  readsOnSettling = false;
  /** The call changes nothing, so its last reading serves `observeAfterStep` too. */
  onlyLooks = false;
  #settledReading: CleanReading | undefined;

  constructor(state: SessionState, browser: RemoteBrowser, deadline: Deadline) {
    this.state = state;
    this.browser = browser;
    this.deadline = deadline;
  }

  async access(): Promise<TabAccess> {
    const { browser, state, deadline } = this;
    return new TabAccess(browser, await deadline.race(browser.activeTab()), state.refs, deadline);
  }

  /** The active tab's URL and navigation count, at no cost. */
  position(): { url: string; navigationCount: number } {
    const { active, navigationCount } = this.browser;
    return { url: this.state.clean(active?.url ?? "about:blank", LIMITS.urlChars), navigationCount };
  }

  /** Issues a frame, and reports dialogs, errors and new refs since the last observation. */
  async observe(options: ObserveOptions = {}, cause?: Cause): Promise<Observation> {
    const { state, browser } = this;
    const kept = state.last?.navigationCount === browser.navigationCount ? state.last.reading.deref() : undefined;
    const wanted = toReadOptions(options);
    const look = (access: TabAccess, settle: SettleRequest | undefined): Promise<CleanReading> =>
      settle
        ? this.#readOnce(access, wanted, settle)
        : readUnlessUnchanged(access, state.last, wanted, {
            raw: (watched) => this.#readRaw(access, watched, undefined),
            clean: (reading) => this.#clean(access, reading, wanted),
          });
    const peek = this.isOnlooker;
    const shownAgain = kept && ({ ...kept, loadState: "loading", occlusionCheck: "skipped" } as const);
    if (peek && shownAgain && !(await state.turns.stepEnds(STEP_WAIT_MS)))
      return toObservation(state, browser, shownAgain, { ...options, peek });
    const reading = await this.#settled({ cause }, look, kept !== undefined).catch((error: unknown): CleanReading => {
      if (error instanceof SavingDownload && shownAgain) return shownAgain;
      throw error;
    });
    return toObservation(state, browser, reading, { ...options, peek });
  }

  /** The page as the last step left it, if it was read as it settled. */
  get pageAfterStep(): Reading | undefined {
    return this.#settledReading && this.#toReading(this.#settledReading);
  }

  /** Ends a step of a run. The same reading serves the next step's search, if that begins at once. */
  async observeAfterStep(): Promise<Observation> {
    const reading = this.#settledReading;
    if (!reading) return this.observe();
    this.state.handedOn = reading.truncated ? undefined : { reading: this.#toReading(reading), at: Date.now() };
    return toObservation(this.state, this.browser, reading, {});
  }

  /** Issues a frame, but leaves dialogs and errors for the next observation. */
  async snapshot(options: ObserveOptions): Promise<Snapshot> {
    const reading = await this.#settled({}, (access, settle) =>
      this.#readOnce(access, { ...toReadOptions(options), takeErrors: false }, settle),
    );
    if (!this.isOnlooker) remember(this.state, reading);
    const { navigationCount, tree, truncated } = reading;
    return { frame_id: this.state.frames.issue(navigationCount), tree, truncated };
  }

  async preview(options: PreviewOptions = {}): Promise<Preview> {
    const { reading, data, texts } = await this.#settled({ images: true }, async (access, settle) => {
      const reading = await this.#readOnce(access, toReadOptions(options), settle);
      const finder = await this.secretFinder(access);
      const texts = options.texts ? await placedTexts(access, finder) : undefined;
      return { reading, texts, data: await screenshot(access, finder) };
    });
    const peek = options.peek || this.isOnlooker;
    return {
      ...toObservation(this.state, this.browser, reading, { ...options, peek }),
      image: { mime_type: "image/jpeg", data },
      texts,
    };
  }

  /** Says which texts on screen to cover. The rest of an echo may be off screen, so it reads the whole page first. */
  async secretFinder(access: TabAccess): Promise<SecretFinder | undefined> {
    const { redactor } = this.state.keyring;
    if (redactor.isEmpty) return undefined;
    const hide = redactor.fragmentHider(await rawPageText(access, "text"));
    return (texts) => redactor.redactPieces(texts).map((piece, index) => (hide?.(piece) ?? piece) !== texts[index]);
  }

  /** Reads the page without issuing a frame or using up what the next observation reports. Its refs are real. */
  async read({ maxChars = LIMITS.treeChars, scope, details }: ReadOptions = {}): Promise<Reading> {
    if (scope) this.state.keyring.refuseProbe(scope);
    const reading = await this.#settled({}, (access, settle) =>
      this.#readOnce(access, { maxChars, scope, details, takeErrors: this.onlyLooks }, settle),
    );
    if (this.onlyLooks && details && !scope && reading.tree.length <= LIMITS.defaultTreeChars)
      this.#settledReading = reading;
    return this.#toReading(reading);
  }

  #toReading(reading: CleanReading): Reading {
    const { clean, keyring } = this.state;
    const { lines, truncated, challenge, navigationCount } = reading;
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

  /** Waits for what an action started. */
  async settle(cause: Cause): Promise<void> {
    if (this.readsOnSettling) {
      const options = { ...toReadOptions({}), details: true };
      this.#settledReading = await this.#settled({ cause }, (access, settle) =>
        this.#readOnce(access, options, settle),
      );
      return;
    }
    await this.#settled(
      { cause },
      async (access, settle) => settle && access.ask(access.tab.top.document, "finishAction", settle),
    );
  }

  protected inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.isOnlooker ? this.state.turns.look(this.deadline, work) : work();
  }

  /** Looks at the active tab once it has settled. If that tab closes meanwhile, looks at the one that takes over. */
  async #settled<Value>(
    options: SettleOptions,
    look: (access: TabAccess, settle: SettleRequest | undefined) => Promise<Value>,
    stopsAtDownload = false,
  ): Promise<Value> {
    this.#settledReading = undefined;
    for (;;) {
      const access = await this.access();
      const { cause } = options;
      const isSameTab = cause === undefined || cause.tab === access.tab;
      const settling = new Settling(
        access,
        isSameTab ? options : { ...options, cause: { tab: access.tab, requestsBefore: 0, frame: access.tab.top } },
      );
      try {
        return await this.inTurn(() => settling.run((settle) => look(access, settle), stopsAtDownload));
      } catch (error) {
        if (!(error instanceof DocumentGone && access.tab.isClosed && this.browser.isConnected)) throw error;
      }
    }
  }

  async #readOnce(
    access: TabAccess,
    options: TabReadOptions,
    settle: SettleRequest | undefined,
  ): Promise<CleanReading> {
    return this.#clean(access, await this.#readRaw(access, options, settle), options);
  }

  async #readRaw(access: TabAccess, options: TabReadOptions, settle: SettleRequest | undefined): Promise<TabReading> {
    const { state } = this;
    const [reading] = await Promise.all([
      readTab(access, options, settle),
      options.takeErrors && this.deadline.race(this.browser.refreshTitles()),
    ]);
    for (const error of reading.errors) state.failed(error);
    state.errors.countUnseen(reading.errorCount - reading.errors.length);
    return reading;
  }

  async #clean(access: TabAccess, reading: TabReading, options: TabReadOptions): Promise<CleanReading> {
    const { state } = this;
    const hide = await this.#fragmentHider(access, reading, options);
    const clean = cleanLines(reading, state.keyring.redactor, options.maxChars, hide);
    if (!options.scope) state.journal.saw({ ...clean, url: state.clean(reading.url, LIMITS.urlChars) });
    return { ...reading, errors: [], ...clean };
  }

  /** A scope or a small bound, like a control's details, may hold only a part of an echo that is in pieces. */
  async #fragmentHider(
    access: TabAccess,
    reading: TabReading,
    { scope, maxChars, details }: TabReadOptions,
  ): Promise<FragmentHider | undefined> {
    const { redactor } = this.state.keyring;
    if (redactor.isEmpty) return undefined;
    const isExcerpt = scope !== undefined || (reading.truncated && maxChars < LIMITS.defaultTreeChars);
    if (isExcerpt) return redactor.fragmentHider(await rawPageText(access, "text"));
    return details ? redactor.fragmentHider(wholeText(reading.lines)) : undefined;
  }
}
