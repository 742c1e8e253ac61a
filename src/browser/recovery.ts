// Makes the active tab usable again after a call has run out of time.

import { hasCode, TillerError } from "../protocol/errors.ts";
import { within } from "../runtime/deadline.ts";
import { type Cdp, ignoreFailure } from "./cdp.ts";
import type { PageDocument } from "./page-document.ts";
import type { PageFrame } from "./page-frame.ts";
import type { RemoteBrowser } from "./remote-browser.ts";
import type { Tab } from "./tab.ts";

const ANSWER_MS = 1500;
/** Long enough for a quick timer that spins to start again. A slow one is caught by its second hang. */
const RELAPSE_MS = 300;

const stoppedOnce = new WeakSet<PageDocument>();

const awaitsServer = (tab: Tab): boolean => tab.top.phase === "fetching" && !tab.download?.isSaving;

/** Names the cause of a timeout where it is known. */
export function explainTimeout({ active }: RemoteBrowser, error: unknown): unknown {
  if (!hasCode(error, "timeout") || !active) return error;
  if (active.download?.isSaving) {
    const message =
      "The page cannot be reached until its download ends. Observe until that is no longer in_progress, and try again.";
    return new TillerError("timeout", message);
  }
  if (!awaitsServer(active)) return error;
  const message =
    "The call ran out of time with the tab still waiting for its server, so the navigation was stopped. Observe, or try it again.";
  return new TillerError("timeout", message);
}

async function responds(cdp: Cdp): Promise<boolean> {
  const probe = ignoreFailure(cdp.send("Runtime.evaluate", { expression: "0" })).then(() => true);
  return (await within(ANSWER_MS, probe)) ?? false;
}

/** Whether the document answers again afterwards. */
async function stopScript({ cdp }: PageDocument): Promise<boolean> {
  await within(ANSWER_MS, ignoreFailure(cdp.send("Runtime.terminateExecution")));
  await scheduler.wait(RELAPSE_MS);
  return responds(cdp);
}

function reportHang({ host }: RemoteBrowser, what: string, outcome: string): void {
  host.failed({ kind: "page_hung", message: `${what} stopped responding. ${outcome}` });
}

async function recoverTop(browser: RemoteBrowser, tab: Tab): Promise<void> {
  const { document } = tab.top;
  if (await responds(tab.cdp)) return;
  const isBack = !stoppedOnce.has(document) && (await stopScript(document));
  stoppedOnce.add(document);
  reportHang(browser, `Tab ${tab.id}`, isBack ? "Its script was stopped." : "It was replaced with a blank one.");
  if (!isBack) await browser.replace(tab);
}

async function recoverFrame(browser: RemoteBrowser, tab: Tab, { document, phase }: PageFrame): Promise<void> {
  if (document.isGone || phase === "fetching" || stoppedOnce.has(document) || (await responds(document.cdp))) return;
  stoppedOnce.add(document);
  const isBack = await stopScript(document);
  reportHang(browser, `A frame in tab ${tab.id}`, isBack ? "Its script was stopped." : "It is left unread.");
  if (!isBack) document.markStuck();
}

export async function recover(browser: RemoteBrowser): Promise<void> {
  const tab = browser.active;
  if (!tab || tab.isClosed || tab.download?.isSaving) return;
  // A navigation that began before this connection was never announced, but it holds up the tab's set-up.
  if (awaitsServer(tab) || !tab.isSetUp) await within(ANSWER_MS, ignoreFailure(tab.cdp.send("Page.stopLoading")));
  await recoverTop(browser, tab);
  const inOwnProcess = (frame: PageFrame): boolean =>
    frame !== tab.top && frame.document.cdp !== tab.frames.get(frame.parentId ?? "")?.document.cdp;
  await Promise.all([...tab.frames.values()].filter(inOwnProcess).map((frame) => recoverFrame(browser, tab, frame)));
}
