// Serves the pages on loopback, and changes them while they are open, in the same way whichever tool is looking.
import { EventEmitter, once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "./pages.ts";

const SLOW_ANSWER_MS = 300;
const CHANGE_WAIT_MS = 60_000;
/** Lets the browser finish painting a change, so that no tool is charged for that. */
const REST_MS = 30;
/** Saved pages name outside hosts. */
const POLICY = "default-src 'self' 'unsafe-inline'; frame-src http://127.0.0.1:* http://localhost:*";

/** No tool waits for an event stream or a beacon. */
const CHANGER = `<script>
if (top === self) {
  const changes = new EventSource("/changes" + location.search);
  const note = document.createElement("p");
  addEventListener("pagehide", () => changes.close());
  changes.addEventListener("go", ({ data }) => location.replace(data));
  changes.onmessage = ({ data }) => {
    note.textContent = data;
    document.body.prepend(note);
    requestAnimationFrame(() => setTimeout(() => navigator.sendBeacon("/changed" + location.search)));
  };
}
</script>`;

export class Site {
  readonly #server = http.createServer((request, response) => this.#answer(request, response));
  readonly #pages = new Map<string, string>();
  readonly #streams = new Map<string, http.ServerResponse>();
  readonly #events = new EventEmitter();
  #views = 0;
  #changes = 0;

  static async start(): Promise<Site> {
    const site = new Site();
    await once(site.#server.listen(0, "127.0.0.1"), "listening");
    return site;
  }

  #answer(request: http.IncomingMessage, response: http.ServerResponse): void {
    const { pathname, search } = new URL(request.url ?? "/", "http://site");
    const html = this.#pages.get(pathname);
    if (pathname === "/changes") {
      response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
      this.#streams.set(search, response);
    } else if (pathname === "/slow") setTimeout(() => response.end(), SLOW_ANSWER_MS);
    else if (html === undefined) response.writeHead(pathname === "/changed" ? 204 : 404).end();
    else {
      const headers = { "content-type": "text/html; charset=utf-8", "content-security-policy": POLICY };
      response.writeHead(200, headers).end(html + CHANGER);
    }
    this.#events.emit(pathname + search);
  }

  /** A new address for one view of the page. `localhost` is another site than the default host. */
  urlOf({ name, html }: Page, host = "127.0.0.1"): string {
    const pathname = `/pages/${encodeURIComponent(name)}`;
    this.#pages.set(pathname, html);
    return `http://${host}:${(this.#server.address() as AddressInfo).port}${pathname}?view=${++this.#views}`;
  }

  async #push(url: string, event: string, data: string): Promise<void> {
    const { search } = new URL(url);
    if (!this.#streams.has(search)) await this.#requested(`/changes${search}`);
    this.#streams.get(search)?.write(`event: ${event}\ndata: ${data}\n\n`);
  }

  #requested(target: string): Promise<unknown> {
    return once(this.#events, target, { signal: AbortSignal.timeout(CHANGE_WAIT_MS) });
  }

  /** Makes the page that is open at one address go to another. */
  redirect(from: string, to: string): Promise<void> {
    return this.#push(from, "go", to);
  }

  /** Writes a new sentence at the top of the page that is open at this address, and gives that sentence. */
  async change(url: string): Promise<string> {
    const sentence = `Change number ${++this.#changes} was made`;
    await this.#push(url, "message", sentence);
    await this.#requested(`/changed${new URL(url).search}`);
    await sleep(REST_MS);
    return sentence;
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }
}
