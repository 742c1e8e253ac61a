import { type Cdp, ignoreFailure } from "./cdp.ts";
import type { OpenTabs } from "./open-tabs.ts";

/** Ends the address of a spare page, so that one that a restart has left behind is closed and not taken for a tab. */
export const SPARE_MARK = "#tiller-spare-page";

export interface SparePage extends Disposable {
  cdp: Cdp;
  frameId: string;
}

/** A page for Tiller's own use, with the session's cookies and guards. It is no tab, and no caller sees it. */
export async function openSparePage(browser: OpenTabs): Promise<SparePage> {
  const { targetId } = await browser.cdp.send("Target.createTarget", { url: browser.spareUrl, background: true });
  const { sessionId } = await browser.cdp.send("Target.attachToTarget", { targetId, flatten: true });
  const cdp = browser.sessionFor(sessionId) as Cdp;
  await Promise.all([
    cdp.send("Page.enable"),
    cdp.send("Network.enable", { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
    cdp.send("Network.setBypassServiceWorker", { bypass: true }),
  ]);
  return {
    cdp,
    frameId: targetId,
    [Symbol.dispose]: () => void ignoreFailure(browser.cdp.send("Target.closeTarget", { targetId })),
  };
}
