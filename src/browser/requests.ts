// Which of a tab's requests are worth waiting for. A long poll or a poller must not cost every call a second.
import type { Protocol } from "./cdp.ts";

interface PendingRequest {
  /** Its URL without the query. */
  key: string;
  frameId: string | undefined;
  loaderId: string;
  isImage: boolean;
  /** Nobody waits for it. */
  isBackground: boolean;
  /** Counts the tab's requests. */
  order: number;
  /** Of a script's request: when it began, and the order and count of those that it repeats, as a poll's do. */
  script?: { begunAt: number; firstOrder: number; repeats: number };
}

const NEVER_AWAITED = new Set([
  "EventSource",
  "WebSocket",
  "Ping",
  "Media",
  "Prefetch",
  "CSPViolationReport",
  "Manifest",
  "Preflight",
]);
/** A request this soon after the end of one to the same address continues it. */
const REPEAT_MS = 1000;
const MOST_REPEATS = 2;
const MOST_KEYS = 500;
const MOST_PENDING = 2000;

export class Requests {
  /** Between an action's start and its answer, whatever the page sends is the action's doing. */
  isActing = false;
  /** Until the page has settled, it may be. */
  isSettling = false;
  lastActivityAt = 0;
  started = 0;
  /** The count of `started` at the last request that an action would wait for. */
  lastAwaited = 0;
  readonly #pending = new Map<string, PendingRequest>();
  /** How often each address was requested with no action under way; an outlasted wait counts double. */
  readonly #unprompted = new Map<string, number>();

  readonly #lastEnded = new Map<string, { endedAt: number; firstOrder: number; repeats: number }>();
  /** Addresses that have outlasted a run's patience. */
  readonly #endless = new Set<string>();

  #scriptRequest(key: string): PendingRequest["script"] {
    const begunAt = Date.now();
    const last = this.isActing ? undefined : this.#lastEnded.get(key);
    if (!last || begunAt - last.endedAt > REPEAT_MS) return { begunAt, firstOrder: this.started, repeats: 0 };
    return { begunAt, firstOrder: last.firstOrder, repeats: last.repeats + 1 };
  }

  #countUnprompted(key: string, times: number): void {
    if (this.#unprompted.size >= MOST_KEYS) this.#unprompted.clear();
    this.#unprompted.set(key, (this.#unprompted.get(key) ?? 0) + times);
  }

  begin({ requestId, request, type = "Other", frameId, loaderId }: Protocol.Network.RequestWillBeSentEvent): void {
    const key = request.url.split(/[?#]/, 1)[0] ?? "";
    // A worker's script finishes in a target that Tiller does not attach to.
    if (
      NEVER_AWAITED.has(type) ||
      !key.startsWith("http") ||
      !loaderId ||
      key.endsWith("/favicon.ico") ||
      this.#pending.size >= MOST_PENDING
    )
      return;
    const isBackground = !this.isActing && type !== "Document" && (this.#unprompted.get(key) ?? 0) >= 2;
    if (!this.isActing && !this.isSettling) this.#countUnprompted(key, 1);
    const isImage = type === "Image" || type === "Font";
    const order = ++this.started;
    const script = type === "XHR" || type === "Fetch" ? this.#scriptRequest(key) : undefined;
    this.#pending.set(requestId, { key, frameId, loaderId, isImage, isBackground, order, script });
    if (!isBackground && !isImage) this.lastAwaited = this.started;
    this.lastActivityAt = Date.now();
  }

  receive({ requestId, response }: Protocol.Network.ResponseReceivedEvent): void {
    if (response.mimeType === "text/event-stream") this.end(requestId);
  }

  end(requestId: string): void {
    const { key = "", script } = this.#pending.get(requestId) ?? {};
    if (this.#lastEnded.size >= MOST_KEYS) this.#lastEnded.clear();
    if (script) this.#lastEnded.set(key, { ...script, endedAt: Date.now() });
    if (this.#pending.delete(requestId)) this.lastActivityAt = Date.now();
  }

  /** A document that has gone sends no word of its requests. */
  forgetFrame(frameId: string, isTop: boolean, keptLoaderId?: string): void {
    if (isTop) this.#unprompted.clear();
    for (const [id, request] of this.#pending) {
      if ((isTop || request.frameId === frameId) && request.loaderId !== keptLoaderId) this.#pending.delete(id);
    }
  }

  get count(): number {
    return this.#pending.size;
  }

  /** Those that began after the first `since`. */
  awaited(since: number, images: boolean): PendingRequest[] {
    return [...this.#pending.values()].filter(
      ({ order, isBackground, isImage }) => order > since && !isBackground && (images || !isImage),
    );
  }

  /** How much longer scripts' requests after the first `since` deserve a wait, if each gets `patienceMs`. Polls get none. */
  lingeringMs(since: number, patienceMs: number): number {
    let longest = 0;
    for (const { key, script } of this.#pending.values()) {
      if (!script || script.firstOrder <= since || script.repeats > MOST_REPEATS || this.#endless.has(key)) continue;
      longest = Math.max(longest, script.begunAt + patienceMs - Date.now());
    }
    return longest;
  }

  /** Scripts' requests to the addresses that are still open are not waited for again. */
  noteEndless(): void {
    if (this.#endless.size >= MOST_KEYS) this.#endless.clear();
    for (const { key, script } of this.#pending.values()) if (script) this.#endless.add(key);
  }

  /** What has outlasted one wait is not waited for again. */
  giveUpOn(requests: readonly PendingRequest[]): void {
    for (const request of requests) {
      request.isBackground = true;
      this.#countUnprompted(request.key, 2);
    }
  }
}
