// Tells the browser which requests to pause, and narrows that as hosts turn out to be harmless and much used.
import { hostStart, screenedUrls } from "../policy/screened-urls.ts";
import { type Cdp, ignoreFailure, type Protocol } from "./cdp.ts";
import type { BrowserHost } from "./host.ts";

export const DOCUMENT_RESPONSES: Protocol.Fetch.RequestPattern = { resourceType: "Document", requestStage: "Response" };
/** Only a paused request's challenge for a password can be answered. Unanswered, one of these would hang the page. */
const ALWAYS_PAUSED = (["Document", "XHR", "Fetch", "Script", "Stylesheet"] as const).map((resourceType) => ({
  resourceType,
}));
/** The browser tries every glob on every request. */
const MOST_STARTS = 8;
/** Sending the list again costs about as much as this many pauses. */
const PAUSES_TO_EARN_A_PLACE = 8;
const MOST_COUNTED = 500;

/**
 * A page or worker keeps the loaders that it was made with, which know nothing of a guard line opened since. Turning
 * interception on and off in its own session makes the browser give it new ones.
 */
export function renewLoaders(target: Cdp): Promise<unknown> {
  return Promise.allSettled([target.send("Fetch.enable", { patterns: [] }), target.send("Fetch.disable")]);
}

export class PauseList {
  readonly #cdp: Cdp;
  readonly #host: BrowserHost;
  readonly #pauses = new Map<string, number>();
  #starts: string[] = [];

  constructor(cdp: Cdp, host: BrowserHost) {
    this.#cdp = cdp;
    this.#host = host;
  }

  send(): Promise<unknown> {
    const urls = screenedUrls(this.#host.policy, this.#starts).map((urlPattern) => ({ urlPattern }));
    const patterns = [DOCUMENT_RESPONSES, ...ALWAYS_PAUSED, ...urls];
    return this.#cdp.send("Fetch.enable", { patterns, handleAuthRequests: true });
  }

  /** Call it before the request goes on, so that a page's assets find the list ready. */
  notePassed(url: URL, isPage: boolean): void {
    const start = hostStart(url);
    if (!start || this.#starts.includes(start) || this.#host.options.http_auth) return;
    if (this.#pauses.size >= MOST_COUNTED) this.#pauses.clear();
    const pauses = (this.#pauses.get(start) ?? 0) + 1;
    this.#pauses.set(start, pauses);
    if (!isPage && pauses < PAUSES_TO_EARN_A_PLACE) return;
    this.#pauses.delete(start);
    this.#starts = [...this.#starts, start].slice(-MOST_STARTS);
    void ignoreFailure(this.send());
  }
}
