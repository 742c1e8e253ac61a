// Requests pass through here for the whole browser, so a popup's first one and a worker's are seen as well.
import { Buffer } from "node:buffer";
import { checkDestination, checkRequest } from "../policy/destination.ts";
import { type Cdp, ignoreFailure } from "./cdp.ts";
import { FileCapture } from "./downloads/capture.ts";
import { abort, isResponse, type Paused } from "./downloads/responses.ts";
import type { GuardLine } from "./guard-line.ts";
import { HttpAuth } from "./http-auth.ts";
import type { OpenTabs } from "./open-tabs.ts";
import type { PageFrame } from "./page-frame.ts";
import { DOCUMENT_RESPONSES, PauseList } from "./pause-list.ts";
import type { Tab } from "./tab.ts";

const MOST_BAD_CERTIFICATES = 100;

/** Chrome tries an http address over https first, and needs to see that fail in order to fall back. */
function isHttpsAttempt(frame: PageFrame, url: string): boolean {
  return (
    url.startsWith("https:") &&
    frame.requestedUrls.some((earlier) => earlier.split("#")[0] === url.replace("https:", "http:"))
  );
}

/** Files in a form are not among the entries' bytes. */
function bodyOf({ method, postDataEntries = [] }: Paused["request"]): string | undefined {
  return method === "GET"
    ? undefined
    : postDataEntries.map(({ bytes = "" }) => Buffer.from(bytes, "base64").toString()).join("");
}

const inWords = (error: string): string =>
  error
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .replace(/^failed$/, "the connection failed");

function resume(cdp: Cdp, { requestId }: Paused, mayGoOn: boolean): void {
  void ignoreFailure(mayGoOn ? cdp.send("Fetch.continueRequest", { requestId }) : abort(cdp, requestId));
}

class Interception {
  readonly #browser: OpenTabs;
  readonly #line: GuardLine;
  readonly #files: FileCapture;
  readonly #auth: HttpAuth;
  readonly #pauses: PauseList;
  /** Why a certificate was refused, by the address that was asked for. */
  readonly #badCertificates = new Map<string, string>();

  constructor(browser: OpenTabs, line: GuardLine) {
    this.#browser = browser;
    this.#line = line;
    this.#files = new FileCapture(browser, line);
    this.#auth = new HttpAuth(browser.host, line.outer);
    this.#pauses = new PauseList(line.outer, browser.host);
    // Chrome 150 tells only the outer session of a challenge for a password, and only if that paused the request.
    line.outer.on("Fetch.requestPaused", (paused) => {
      if (!isResponse(paused)) resume(line.outer, paused, this.#screenRequest(paused));
    });
    line.inner.on("Fetch.requestPaused", async (paused) =>
      resume(line.inner, paused, await this.#screenResponse(paused)),
    );
    line.outer.on("Security.certificateError", ({ eventId, requestURL, errorType }) => {
      if (this.#badCertificates.size >= MOST_BAD_CERTIFICATES) this.#badCertificates.clear();
      this.#badCertificates.set(requestURL.split("#")[0] ?? "", errorType);
      void ignoreFailure(line.outer.send("Security.handleCertificateError", { eventId, action: "cancel" }));
    });
  }

  /** Whether the request may go on. */
  #screenRequest(paused: Paused): boolean {
    const { request, resourceType, frameId } = paused;
    const browser = this.#browser;
    const url = URL.parse(request.url);
    const isNavigation = resourceType === "Document" && request.url.startsWith("http");
    const { host } = browser;
    const refusal =
      url &&
      (isNavigation
        ? (checkDestination(url, host.policy) ?? host.checkForm(url, () => bodyOf(request)))
        : checkRequest(url, host.policy));
    if (isNavigation) this.#files.noteRequest(paused, !refusal);
    const place = browser.findFrame(frameId);
    const isTopLevel = isNavigation && (!place || place.frame === place.tab.top);
    if (!refusal) {
      if (url && request.url.startsWith("http")) this.#pauses.notePassed(url, isTopLevel);
      return true;
    }
    browser.refuse(request.url, refusal, isTopLevel);
    if (isTopLevel && place) browser.closeIfUnused(place.tab);
    return false;
  }

  /** Why there is no page to show, if there is none. */
  #failureOf(paused: Paused): string | undefined {
    const { request, responseErrorReason: error } = paused;
    const certificate = this.#badCertificates.get(request.url);
    this.#badCertificates.delete(request.url);
    if (error && certificate)
      return `its certificate is not valid (${certificate}). A session with ignore_certificate_errors accepts it`;
    return error ? inWords(error) : this.#auth.takeRefusal(paused);
  }

  /** Whether the response may go on. A file is taken instead, and a failed navigation leaves the page where it was. */
  async #screenResponse(paused: Paused): Promise<boolean> {
    const failure = this.#failureOf(paused);
    if (await this.#files.capture(paused, failure)) return false;
    const place = this.#browser.findFrame(paused.frameId);
    return !place || place.frame !== place.tab.top || this.#screenPage(place.tab, paused, failure);
  }

  #screenPage(tab: Tab, { request: { url }, responseStatusCode: status = 0 }: Paused, failure?: string): boolean {
    const { host } = this.#browser;
    if (failure === "aborted" || (failure && !status && isHttpsAttempt(tab.top, url))) return true;
    if (failure) {
      tab.failure = failure;
      host.failed({ kind: "navigation_failed", message: `${url} could not be loaded: ${failure}.` });
    } else if (status >= 400) host.failed({ kind: "http_status", message: `${url} answered HTTP ${status}.` });
    return !failure;
  }

  async start(): Promise<void> {
    const { inner, outer } = this.#line;
    const { host } = this.#browser;
    await Promise.all([
      this.#pauses.send(),
      inner.send("Fetch.enable", { patterns: [DOCUMENT_RESPONSES] }),
      // A paused response says only that it failed. Deciding on each certificate is the one way to hear why.
      ...(host.options.ignore_certificate_errors
        ? []
        : [outer.send("Security.enable"), outer.send("Security.setOverrideCertificateErrors", { override: true })]),
    ]);
  }
}

export const intercept = (browser: OpenTabs, line: GuardLine): Promise<void> => new Interception(browser, line).start();
