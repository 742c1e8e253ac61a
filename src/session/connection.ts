// A session's line to its browser, made again whenever it drops.

import { browserUnreachable, connectBrowser } from "../browser/binding.ts";
import { recover } from "../browser/recovery.ts";
import { RemoteBrowser } from "../browser/remote-browser.ts";
import { TillerError } from "../protocol/errors.ts";
import type { CloseReason } from "../protocol/session.ts";
import { within } from "../runtime/deadline.ts";
import { logFault } from "../runtime/log.ts";
import { sessionClosed } from "./record.ts";
import type { SessionState } from "./session-state.ts";

const CONNECT_MS = 15_000;
const SETUP_ATTEMPTS = 4;
/** A browser that takes this many connections and answers none of them is as good as gone. */
const MOST_SILENCES = 2;
const HEARTBEAT_WAIT_MS = 5000;

export class BrowserConnection {
  readonly #state: SessionState;
  readonly #browserId: () => string | undefined;
  readonly #onLost: () => void;
  #browser: RemoteBrowser | undefined;
  #pending: Promise<RemoteBrowser> | undefined;
  #endedBy: CloseReason | undefined;

  constructor(state: SessionState, browserId: () => string | undefined, onLost: () => void) {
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
    for (let attempt = 1, silences = 0; silences < MOST_SILENCES; attempt++) {
      const reach = (): ReturnType<typeof connectBrowser> => connectBrowser(this.#state.env, this.#browserId() ?? "");
      const transport = await reach();
      if (!transport) break;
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
    if (!this.isEnded) this.#onLost();
    throw sessionClosed(this.#endedBy ?? "browser_lost");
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
    if (this.isEnded) throw sessionClosed(this.#endedBy);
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

  end(reason: CloseReason): void {
    this.#endedBy = reason;
    this.#browser?.disconnect();
  }
}
