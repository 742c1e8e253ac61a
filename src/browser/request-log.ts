// The requests that a step starts in a tab, and their answers. `Requests` decides what to wait for; this is the record.
import { getDomain } from "tldts";
import type { SeenRequest } from "../outcome/evidence.ts";
import { endpointOf, hasFailed, isOwnWrite } from "../outcome/writes.ts";
import type { Protocol } from "./cdp.ts";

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
  /** The step asks something of the page, unlike a wait or a navigation, during which the page acts by itself. */
  isPrompting: boolean;
  hasLeftPage: boolean;
}

export class RequestLog {
  readonly #onFailedWrite: (request: SeenRequest) => void;
  readonly #open = new Map<string, { request: SeenRequest; isPrompted: boolean }>();
  /** Each endpoint and status of a failure with no action behind them. */
  readonly #failing = new Set<string>();
  #traffic: Traffic | undefined;

  /** `onFailedWrite` is called even if the answer comes after its step is over. */
  constructor(onFailedWrite: (request: SeenRequest) => void) {
    this.#onFailedWrite = onFailedWrite;
  }

  startStep(isPrompting: boolean): Traffic {
    this.#traffic = { requests: [], hasUsedSocket: false, isPrompting, hasLeftPage: false };
    return this.#traffic;
  }

  endStep(): void {
    this.#traffic = undefined;
  }

  /** `isMainFrame`: of the tab's top frame, as against an advertisement's or a widget's. */
  begin(event: Protocol.Network.RequestWillBeSentEvent, isMainFrame: boolean): void {
    const { requestId, type = "Other", redirectResponse, documentURL } = event;
    const { method, url } = event.request;
    if (redirectResponse) this.answer(requestId, { status: redirectResponse.status });
    const isDocument = type === "Document";
    if (!RECORDED_TYPES.has(type) || !url.startsWith("http") || (isDocument && !isMainFrame && method === "GET"))
      return;
    const traffic = this.#traffic;
    const isOfNextPage = traffic?.hasLeftPage === true && !(isDocument && isMainFrame);
    const isOwnSite = siteOf(url) === siteOf(documentURL);
    const request = { method, url, isDocument, isOwnSite, isOfNextPage, failsAnyway: false };
    if (traffic && traffic.requests.length < MOST_PER_STEP) traffic.requests.push(request);
    if (this.#open.size >= MOST_OPEN) this.#open.clear();
    this.#open.set(requestId, { request, isPrompted: traffic?.isPrompting === true && !isOfNextPage });
  }

  answer(requestId: string, answer: Pick<SeenRequest, "status" | "failure">): void {
    const open = this.#open.get(requestId);
    if (!open) return;
    this.#open.delete(requestId);
    const request = Object.assign(open.request, answer);
    if (!hasFailed(request) || request.isDocument) return;
    if (this.#failing.size >= MOST_ENDPOINTS) this.#failing.clear();
    const failure = `${endpointOf(request)} ${request.status}`;
    request.failsAnyway = this.#failing.has(failure);
    if (!open.isPrompted) this.#failing.add(failure);
    else if (isOwnWrite(request)) this.#onFailedWrite(request);
  }

  /** The page called it off, or it turned out to be a file. Neither says how it fared. */
  cancel(requestId: string): void {
    const request = this.#open.get(requestId)?.request;
    this.#open.delete(requestId);
    if (request) request.isCancelled = true;
  }

  socketUsed(): void {
    if (this.#traffic) this.#traffic.hasUsedSocket = true;
  }

  pageLeft(): void {
    if (this.#traffic) this.#traffic.hasLeftPage = true;
    for (const [id, { request }] of this.#open) if (!request.isDocument) this.cancel(id);
  }
}
