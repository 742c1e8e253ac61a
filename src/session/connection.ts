// A session's line to its browser, made again whenever it drops.

import { BrowserGone, browserUnreachable, connectBrowser, whyGone } from "../browser/binding.ts";
import { recover } from "../browser/recovery.ts";
import { RemoteBrowser } from "../browser/remote-browser.ts";
import { TillerError } from "../protocol/errors.ts";
import { within } from "../runtime/deadline.ts";
import { logFault } from "../runtime/log.ts";
import { type Ending, sessionClosed } from "./record.ts";
import type { SessionState } from "./session-state.ts";

const CONNECT_MS = 15_000;
const SETUP_ATTEMPTS = 4;
/** A browser that takes this many connections and answers none of them is as good as gone. */
const MOST_SILENCES = 2;
const HEARTBEAT_WAIT_MS = 5000;

export class BrowserConnection {
  readonly #state: SessionState;
  readonly #browserId: () => string | undefined;
  readonly #onLost: (cause: string) => void;
  #browser: RemoteBrowser | undefined;
  #pending: Promise<RemoteBrowser> | undefined;
  #endedBy: Ending | undefined;

  constructor(state: SessionState, browserId: () => string | undefined, onLost: (cause: string) => void) {
    this.#state = state;
    this.#browserId = browserId;
    this.#onLost = onLost;
  }

  get isEnded(): boolean {
    return this.#endedBy !== undefined;
  }

  async #connect(): Promise<RemoteBrowser> {
    // Redaction is in place before the browser can say anything.
    await this.#state.keyring.load();
    const { env } = this.#state;
    const browserId = this.#browserId() ?? "";
    const reach = (): ReturnType<typeof connectBrowser> => connectBrowser(env, browserId);
    let cause = "it took connections but answered none";
    for (let attempt = 1, silences = 0; silences < MOST_SILENCES; attempt++) {
      const transport = await reach().catch((error: unknown) =>
        error instanceof BrowserGone ? error : Promise.reject(error),
      );
      if (transport instanceof BrowserGone) {
        cause = await whyGone(env, browserId, transport);
        break;
      }
      const browser = await within(CONNECT_MS, RemoteBrowser.connect(transport, this.#state, reach)).catch(() => null);
      if (browser?.isConnected && !this.isEnded) return browser;
      browser?.disconnect();
      transport.onclose = undefined;
      transport.close();
      if (this.isEnded) break;
      if (browser === undefined) silences++;
      else if (attempt >= SETUP_ATTEMPTS) throw browserUnreachable();
      // A browser on its way out may still take a connection, and then drop it.
      else await scheduler.wait(200 * attempt);
    }
    if (!this.isEnded) this.#onLost(cause);
    throw sessionClosed(this.#endedBy ?? { close_reason: "browser_lost", close_cause: cause });
  }

  #hold(work: Promise<RemoteBrowser>): Promise<RemoteBrowser> {
    const pending = work
      .then((browser) => {
        this.#browser = browser;
        return browser;
      })
      .finally(() => {
        if (this.#pending === pending) this.#pending = undefined;
      });
    this.#pending = pending;
    return pending;
  }

  /** Throws `session_closed` if the browser is gone. */
  async browser(): Promise<RemoteBrowser> {
    if (this.#pending) await this.#pending;
    await this.#browser?.guarded;
    if (this.#browser?.isConnected) return this.#browser;
    if (this.#endedBy) throw sessionClosed(this.#endedBy);
    return this.#pending ?? this.#hold(this.#connect());
  }

  /** The guards are down while the line is, so it is not left until the next call. */
  reconnectNow(): void {
    if (this.isEnded || this.#pending) return;
    this.browser().catch((error: unknown) => error instanceof TillerError || logFault("reconnect_failed", error));
  }

  /** For a line that was there, and could not be made again at once. */
  restoreIfDropped(): void {
    if (this.#browser?.isConnected === false) this.reconnectNow();
  }

  /** Calls wait until the tab has been got out of whatever made the last one time out. */
  recover(): void {
    const browser = this.#browser;
    if (!browser?.isConnected || this.#pending) return;
    const recovery = recover(browser).catch((error: unknown) => logFault("recovery_failed", error));
    void this.#hold(recovery.then(() => browser)).then(() => this.reconnectNow());
  }

  /** The platform closes a browser that hears no command. One that does not answer is reached anew. */
  async heartbeat(): Promise<void> {
    const browser = await this.browser();
    const version = await within(HEARTBEAT_WAIT_MS, browser.cdp.send("Browser.getVersion")).catch(() => undefined);
    if (version || !browser.isConnected) return browser.checkGuard();
    browser.disconnect();
    this.#state.disconnected();
  }

  end(ending: Ending): void {
    this.#endedBy = ending;
    this.#browser?.disconnect();
  }
}
