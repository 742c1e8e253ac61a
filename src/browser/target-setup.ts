import pageGuardSource from "../generated/page-guard.txt";
import type { DestinationPolicy } from "../policy/destination.ts";
import { type Cdp, ignoreFailure } from "./cdp.ts";
import type { BrowserHost } from "./host.ts";
import { installScripts } from "./page-document.ts";

/** A worker waits to be let go even when a filter leaves it out, so nothing is left out. */
const ATTACH_TO_ALL = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true };

function pageGuard(policy: DestinationPolicy): string {
  return `${pageGuardSource};tillerGuard(${JSON.stringify(policy)})`;
}

/** What holds for the whole browser, for as long as this connection lasts. */
export function setUpBrowser(cdp: Cdp, { options }: BrowserHost): Promise<unknown> {
  const filter = [{ type: "page" }, { type: "service_worker" }, { type: "shared_worker" }];
  return Promise.all([
    ignoreFailure(cdp.send("Browser.setDownloadBehavior", { behavior: "deny", eventsEnabled: true })),
    options.ignore_certificate_errors && cdp.send("Security.setIgnoreCertificateErrors", { ignore: true }),
    options.geolocation &&
      cdp.send("Browser.setPermission", { permission: { name: "geolocation" }, setting: "granted" }),
    cdp.send("Target.setAutoAttach", { ...ATTACH_TO_ALL, filter }),
  ]);
}

export async function setUpWorker(
  cdp: Cdp,
  policy: DestinationPolicy,
  sessionFor: (id: string) => Cdp | undefined,
): Promise<void> {
  cdp.on("Target.attachedToTarget", ({ sessionId }) => {
    const inner = sessionFor(sessionId);
    if (inner) void setUpWorker(inner, policy, sessionFor);
  });
  await Promise.allSettled([
    cdp.send("Target.setAutoAttach", ATTACH_TO_ALL),
    cdp.send("Runtime.evaluate", { expression: pageGuard(policy) }),
    cdp.send("Runtime.runIfWaitingForDebugger"),
  ]);
}

/**
 * Prepares a page, or a frame in another process, before any script of its own runs. The commands leave together and
 * are carried out in order. The Runtime domain stays off, so a page that floods its console sends nothing.
 */
export async function setUpTarget(cdp: Cdp, { options, policy }: BrowserHost, isPage: boolean): Promise<void> {
  const { viewport, locale, timezone, geolocation } = options;
  const commands = [
    // Tells of a crash that came before this connection.
    cdp.send("Inspector.enable"),
    cdp.send("Page.enable"),
    cdp.send("Page.setLifecycleEventsEnabled", { enabled: true }),
    cdp.send("Page.setInterceptFileChooserDialog", { enabled: true }),
    installScripts(cdp),
    cdp.send("Page.addScriptToEvaluateOnNewDocument", { source: pageGuard(policy), runImmediately: true }),
    cdp.send("Network.enable", { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 1 }),
    cdp.send("Target.setAutoAttach", ATTACH_TO_ALL),
    isPage && cdp.send("Performance.enable"),
    isPage && cdp.send("Emulation.setDeviceMetricsOverride", { ...viewport, deviceScaleFactor: 1, mobile: false }),
    // A page behind a popup still paints, runs its timers and believes that it has the focus.
    isPage && cdp.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
    // It may have been frozen for a download when the last connection dropped.
    isPage && cdp.send("Page.setWebLifecycleState", { state: "active" }),
    isPage && geolocation && cdp.send("Emulation.setGeolocationOverride", { ...geolocation, accuracy: 10 }),
    locale && cdp.send("Emulation.setLocaleOverride", { locale }),
    locale && cdp.send("Emulation.setUserAgentOverride", { userAgent: "", acceptLanguage: locale }),
    timezone && cdp.send("Emulation.setTimezoneOverride", { timezoneId: timezone }),
    cdp.send("Runtime.runIfWaitingForDebugger"),
  ];
  // A popup may close at once, and a process that two targets share takes a locale or a time zone only once.
  await Promise.allSettled(commands);
}
