// The requests that a step starts in a tab, and their answers. `Requests` decides what to wait for; this is the record.
import { getDomain } from "tldts";
import type { SeenRequest } from "../outcome/evidence.ts";
import { endpointOf, hasFailed, isOwnWrite } from "../outcome/writes.ts";
import type { Cdp, Protocol } from "./cdp.ts";
import type { Changes } from "./changes.ts";
import type { PageFrame } from "./page-frame.ts";

const RECORDED_TYPES = new Set(["Document", "XHR", "Fetch"]);
const MOST_PER_STEP = 200;
const MOST_OPEN = 1000;
const MOST_ENDPOINTS = 500;

const siteOf = (url: string): string | undefined =>
  getDomain(url, { allowPrivateDomains: true }) ?? URL.parse(url)?.hostname;

/** What one step has sent so far. */
export interface Traffic {
  requests: SeenRequest[];
  hasUsedSocket: boolean;
  hasLeftPage: boolean;
}

export interface LoggedStep {
  /** It asks something of the page, unlike a wait or a navigation, during which the page acts by itself. */
  isPrompting: boolean;
  actedFrame(): PageFrame;
  /** Called even if the answer comes after the step is over. */
  writeFailed(request: SeenRequest): void;
}

export class RequestLog {
  readonly #open = new Map<string, { request: SeenRequest; promptedBy: LoggedStep | undefined }>();
  /** Each endpoint and status of a failure that had no action behind it. */
  readonly #failing = new Set<string>();
  #current: { step: LoggedStep; traffic: Traffic } | undefined;

  startStep(step: LoggedStep): Traffic {
    this.#current = { step, traffic: { requests: [], hasUsedSocket: false, hasLeftPage: false } };
    return this.#current.traffic;
  }

  endStep(): void {
    this.#current = undefined;
  }

  /** Listens to one of the tab's sessions. */
  follow(cdp: Cdp, top: PageFrame, changes: Changes): void {
    cdp.on("Network.requestWillBeSent", (event) => this.#begin(event, top));
    cdp.on("Network.responseReceived", ({ requestId, response: { status } }) => {
      if (this.#end(requestId, { status })) changes.announce();
    });
    cdp.on("Network.loadingFailed", ({ requestId, errorText, canceled }) => {
      const isCancelled = canceled || errorText === "net::ERR_ABORTED";
      if (this.#end(requestId, isCancelled ? { isCancelled } : { failure: errorText })) changes.announce();
    });
    cdp.on("Network.webSocketFrameSent", () => {
      if (this.#current) this.#current.traffic.hasUsedSocket = true;
    });
    cdp.on("Page.frameNavigated", ({ frame }) => {
      if (frame.id !== top.id) return;
      if (this.#current) this.#current.traffic.hasLeftPage = true;
      // A document that has gone sends no word of its requests.
      for (const [id, { request }] of this.#open) if (!request.isDocument) this.#end(id, { isCancelled: true });
    });
  }

  #begin(event: Protocol.Network.RequestWillBeSentEvent, top: PageFrame): void {
    const {
      requestId,
      type = "Other",
      redirectResponse,
      frameId,
      request: { method, url },
    } = event;
    if (redirectResponse) this.#end(requestId, { status: redirectResponse.status });
    const { step, traffic } = this.#current ?? {};
    const isDocument = type === "Document";
    // As against an advertisement's frame, or a widget's.
    const frame = [top, step?.actedFrame()].find((own) => own?.id === frameId);
    if (!RECORDED_TYPES.has(type) || !url.startsWith("http") || (isDocument && !frame && method === "GET")) return;
    const isOfNextPage = traffic?.hasLeftPage === true && !(isDocument && frame === top);
    const isOwnSite =
      (isDocument && frame !== undefined) || [top, frame].some((own) => own && siteOf(own.url) === siteOf(url));
    const request = { method, url, isDocument, isOwnSite, isOfNextPage, failsAnyway: false };
    if (traffic && traffic.requests.length < MOST_PER_STEP) traffic.requests.push(request);
    if (this.#open.size >= MOST_OPEN) this.#open.clear();
    this.#open.set(requestId, { request, promptedBy: step?.isPrompting && !isOfNextPage ? step : undefined });
  }

  /** Whether it was a recorded request. */
  #end(requestId: string, ending: Pick<SeenRequest, "status" | "failure" | "isCancelled">): boolean {
    const open = this.#open.get(requestId);
    if (!open) return false;
    this.#open.delete(requestId);
    const request = Object.assign(open.request, ending);
    if (!hasFailed(request) || request.isDocument) return true;
    if (this.#failing.size >= MOST_ENDPOINTS) this.#failing.clear();
    const failure = `${endpointOf(request)} ${request.status}`;
    request.failsAnyway = this.#failing.has(failure);
    if (!open.promptedBy) this.#failing.add(failure);
    else if (isOwnWrite(request)) open.promptedBy.writeFailed(request);
    return true;
  }
}
