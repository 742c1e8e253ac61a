// Waits for what is under way in a tab, on the evidence of its events, for one second at most. A navigation is waited
// for in full, and the new page then gets its own second.
import type { SettleRequest } from "../page/contract.ts";
import { LIMITS } from "../protocol/limits.ts";
import { DocumentGone } from "./page-document.ts";
import type { PageFrame } from "./page-frame.ts";
import type { Tab } from "./tab.ts";
import type { TabAccess } from "./tab-access.ts";

/** What a page that never finishes parsing leaves of the deadline, for reading what there is. */
const READING_RESERVE_MS = 4000;
/** Pages that keep sending the tab on are read where they stand after this many. */
const MOST_NAVIGATIONS = 8;

export interface Cause {
  tab: Tab;
  /** How many requests the tab had made before the action. */
  requestsBefore: number;
  /** Where the action took place. */
  frame: PageFrame;
}

export interface SettleOptions {
  /** Without one, only what is in flight now is waited for. */
  cause?: Cause;
  images?: boolean;
}

/** The page cannot be reached until its download has been stored. */
export class SavingDownload extends Error {}

export class Settling {
  readonly #access: TabAccess;
  readonly #options: SettleOptions;
  #endsAt = Date.now() + LIMITS.settleMs;
  #hasWaited = false;
  #navigations = 0;

  constructor(access: TabAccess, options: SettleOptions) {
    this.#access = access;
    this.#options = options;
  }

  get #remainingMs(): number {
    return Math.max(0, this.#endsAt - Date.now());
  }

  get #awaitedRequests(): ReturnType<TabAccess["tab"]["requests"]["awaited"]> {
    const { cause, images = false } = this.#options;
    return this.#access.tab.requests.awaited(cause?.requestsBefore ?? 0, images);
  }

  get #isBusy(): boolean {
    const { tab, browser } = this.#access;
    if (this.#awaitedRequests.length > 0 || tab.attaching.size > 0) return true;
    if (!this.#options.cause) return false;
    const isOpening = browser.tabs.some(
      (other) => other !== tab && browser.host.memory.tabs[other.targetId]?.isNew && other.isOpening,
    );
    return isOpening || browser.popupDueInMs > 0 || browser.host.unfinishedDownloads() > 0;
  }

  get #isNavigating(): boolean {
    const { top } = this.#access.tab;
    return top.phase === "requested" || top.phase === "fetching";
  }

  async #waitForNavigation(frame: PageFrame, stopsAtDownload: boolean): Promise<void> {
    const { tab, deadline } = this.#access;
    if (frame.phase === "idle") return;
    const isTop = frame === tab.top;
    const { document } = frame;
    const isSaving = (): boolean => isTop && tab.download?.isSaving === true;
    await this.#access.until(() => frame.phase !== "requested", frame.startDueInMs + 1);
    await this.#access.until(
      () => frame.phase !== "fetching" || (stopsAtDownload && isSaving()) || !tab.frames.has(frame.id),
      isTop ? undefined : this.#parsingWaitMs(deadline.remainingMs),
    );
    if (stopsAtDownload && isSaving() && !(await this.#access.until(() => !isSaving(), this.#remainingMs)))
      throw new SavingDownload();
    if (isTop && tab.download) await this.#access.until(() => frame.phase !== "fetching" || isSaving());
    await this.#access.until(
      () => frame.phase !== "parsing" || !tab.frames.has(frame.id),
      this.#parsingWaitMs(deadline.remainingMs),
    );
    this.#hasWaited = true;
    if (frame.document !== document && this.#options.cause) this.#endsAt = Date.now() + LIMITS.settleMs;
  }

  #parsingWaitMs(callMs: number): number {
    return this.#options.cause ? callMs - READING_RESERVE_MS : this.#remainingMs;
  }

  async #waitForEvents(stopsAtDownload: boolean): Promise<void> {
    const { tab, browser } = this.#access;
    const acted = this.#options.cause?.frame;
    if (acted && acted !== tab.top && tab.frames.has(acted.id)) await this.#waitForNavigation(acted, stopsAtDownload);
    await this.#waitForNavigation(tab.top, stopsAtDownload);
    while (this.#isBusy && !this.#isNavigating && this.#remainingMs > 0 && !tab.isClosed) {
      this.#hasWaited = true;
      const waitMs =
        browser.popupDueInMs > 0 ? Math.min(browser.popupDueInMs + 1, this.#remainingMs) : this.#remainingMs;
      await this.#access.until(() => !this.#isBusy || this.#isNavigating, waitMs);
    }
    if (this.#remainingMs === 0) tab.requests.giveUpOn(this.#awaitedRequests);
  }

  /**
   * Calls `look` once the tab is quiet, and again if it turns out not to have been. `look` gets what the page itself
   * should wait for first. With `stopsAtDownload`, a download that holds up the page throws SavingDownload.
   */
  async run<Value>(
    look: (settle: SettleRequest | undefined) => Promise<Value>,
    stopsAtDownload = false,
  ): Promise<Value> {
    const { tab, browser } = this.#access;
    const { cause } = this.#options;
    tab.requests.isSettling = true;
    try {
      for (;;) {
        await this.#waitForEvents(stopsAtDownload);
        const mayRepeat = this.#navigations < MOST_NAVIGATIONS && !tab.isClosed;
        if (this.#isNavigating && mayRepeat && ++this.#navigations) continue;
        const { document } = tab.top;
        const requestsBefore = tab.requests.started;
        const settle = cause || this.#hasWaited ? { withinMs: this.#remainingMs } : undefined;
        try {
          // What a frame posts to the page around it has to arrive before that is read.
          if (settle && cause && cause.frame !== tab.top)
            await this.#access.ask(cause.frame.document, "settle", settle).catch(() => {});
          const value = await look(settle && { withinMs: this.#remainingMs });
          const hasMoved = document.isGone || (cause !== undefined && this.#isNavigating);
          const hasMore =
            cause !== undefined && this.#remainingMs > 0 && (this.#isBusy || tab.requests.lastAwaited > requestsBefore);
          if (!(hasMoved && mayRepeat) && !hasMore) return value;
          if (hasMoved) this.#navigations++;
        } catch (error) {
          if (!(error instanceof DocumentGone) || !mayRepeat || !browser.isConnected) throw error;
          this.#navigations++;
          await this.#access.until(() => tab.top.document !== document, 200);
        }
      }
    } finally {
      tab.requests.isSettling = false;
    }
  }
}
