// Requests pass through here for the whole browser, so a popup's first one and a worker's are seen as well.
import { checkDestination, checkRequest, screensEveryRequest } from "../policy/destination.ts";
import { type Cdp, ignoreFailure, type Protocol } from "./cdp.ts";
import { captureResponse, isFile } from "./download-sources.ts";
import type { OpenTabs } from "./open-tabs.ts";
import type { PageFrame } from "./page-frame.ts";

type Paused = Protocol.Fetch.RequestPausedEvent;

const hasContent = ({ responseStatusCode: status = 0 }: Paused): boolean =>
  status >= 200 && status < 300 && status !== 204 && status !== 205;

/** Chrome tries an http address over https first, and needs to see that fail in order to fall back. */
function isHttpsAttempt(frame: PageFrame, url: string): boolean {
  return (
    url.startsWith("https:") &&
    frame.requestedUrls.some((earlier) => earlier.split("#")[0] === url.replace("https:", "http:"))
  );
}

/** Whether the request may go on. */
function screenRequest(browser: OpenTabs, { request, resourceType, frameId }: Paused): boolean {
  const url = URL.parse(request.url);
  const isNavigation = resourceType === "Document" && request.url.startsWith("http");
  const refusal = url && (isNavigation ? checkDestination : checkRequest)(url, browser.host.policy);
  if (!refusal) return true;
  const place = browser.findFrame(frameId);
  const isTopLevel = isNavigation && (!place || place.frame === place.tab.top);
  browser.refuse(request.url, refusal, isTopLevel);
  if (isTopLevel && place) browser.closeIfUnused(place.tab);
  return false;
}

/** Whether the response may go on. A file is taken instead, and a failed navigation leaves the page where it was. */
async function screenResponse(browser: OpenTabs, paused: Paused): Promise<boolean> {
  const { request, responseErrorReason: error, responseStatusCode: status = 0 } = paused;
  const place = browser.findFrame(paused.frameId);
  const tab = place?.frame === place?.tab.top ? place?.tab : undefined;
  const isDownloadLink = place !== undefined && !place.frame.isBlank && paused.networkId === undefined;
  if (isDownloadLink && (error || status >= 400)) {
    await browser.host.download({
      url: request.url,
      filename: undefined,
      contentType: "",
      body: `The server gave ${error ?? `HTTP ${status}`}.`,
    });
    return false;
  }
  if (error) {
    if (!tab || error === "Aborted" || isHttpsAttempt(tab.top, request.url)) return true;
    tab.failure = error
      .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
      .toLowerCase()
      .replace(/^failed$/, "the connection failed");
    browser.host.failed({ kind: "navigation_failed", message: `${request.url} could not be loaded: ${tab.failure}.` });
    return false;
  }
  if (tab && status >= 400)
    browser.host.failed({ kind: "http_status", message: `${request.url} answered HTTP ${status}.` });
  if (!hasContent(paused) || !(isDownloadLink || isFile(paused))) return true;
  await captureResponse(browser, browser.cdp, paused, isDownloadLink ? undefined : tab);
  return false;
}

export async function intercept(browser: OpenTabs): Promise<void> {
  const { cdp, host } = browser;
  cdp.on("Fetch.requestPaused", async (paused) => {
    const { requestId, responseStatusCode, responseErrorReason } = paused;
    const isResponse = responseStatusCode !== undefined || responseErrorReason !== undefined;
    const mayGoOn = isResponse ? await screenResponse(browser, paused) : screenRequest(browser, paused);
    // A link with a `download` attribute is fetched as a document that the page's network events never mention.
    const frame = paused.networkId === undefined ? browser.findFrame(paused.frameId)?.frame : undefined;
    if (frame && !mayGoOn && paused.resourceType === "Document") frame.downloadsTaken++;
    // "Aborted" is the one failure for which the browser shows no error page.
    await ignoreFailure(
      mayGoOn
        ? cdp.send("Fetch.continueRequest", { requestId })
        : cdp.send("Fetch.failRequest", { requestId, errorReason: "Aborted" }),
    );
  });

  // Each pause is a round trip, so only what the policy could refuse is paused.
  const patterns: Protocol.Fetch.RequestPattern[] = [{ resourceType: "Document", requestStage: "Response" }];
  if (screensEveryRequest(host.policy)) patterns.push({ requestStage: "Request" });
  else if (host.policy.allowedDomains) patterns.push({ resourceType: "Document", requestStage: "Request" });
  await cdp.send("Fetch.enable", { patterns });
}

/** A navigation that a service worker passes on reaches the network as the worker's own request, not as a document. */
export function interceptServiceWorker(browser: OpenTabs, worker: Cdp): void {
  const isAwaitedBy = (frame: PageFrame, url: string): boolean =>
    frame.phase === "fetching" && frame.requestedUrls.at(-1)?.split("#")[0] === url;
  worker.on("Fetch.requestPaused", async (paused) => {
    const { requestId, request } = paused;
    const tab = browser.tabs.find(({ frames }) => frames.values().some((frame) => isAwaitedBy(frame, request.url)));
    if (!tab || !hasContent(paused) || !isFile(paused))
      return ignoreFailure(worker.send("Fetch.continueRequest", { requestId }));
    await captureResponse(browser, worker, paused, isAwaitedBy(tab.top, request.url) ? tab : undefined);
    // A failure would bring up the worker's offline page. "No content" leaves the page where it is.
    await ignoreFailure(worker.send("Fetch.fulfillRequest", { requestId, responseCode: 204, body: "" }));
  });
  void ignoreFailure(worker.send("Fetch.enable", { patterns: [{ requestStage: "Response" }] }));
}
