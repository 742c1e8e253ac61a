// For an action that checks its own result, which the page may show only once its server has answered.
import { DocumentGone } from "../browser/page-document.ts";
import type { PageFrame } from "../browser/page-frame.ts";
import { Settling } from "../browser/settling.ts";
import type { TabAccess } from "../browser/tab-access.ts";

const SLOW_SERVER_MS = 5000;

export interface Effects {
  /** Whether the document that was acted in has gone, or is about to. */
  hasLeft(): boolean;
  settle(): Promise<void>;
  /** What `look` finds wrong once the page has settled. A page that has moved on has nothing left to show. */
  faultIn<Fault>(look: () => Promise<Fault | undefined>): Promise<Fault | undefined>;
}

/** Follows what is set off from here on. */
export function watchEffects(access: TabAccess, frame: PageFrame): Effects {
  const { tab } = access;
  const { document } = frame;
  const cause = { tab, frame, requestsBefore: tab.requests.started };
  const hasLeft = (): boolean => document.isGone || frame.phase === "requested" || frame.phase === "fetching";
  const settle = async (): Promise<void> => {
    await new Settling(access, { cause }).run(
      async (request) => request && access.ask(tab.top.document, "settle", request),
    );
  };
  async function settledLook<Fault>(look: () => Promise<Fault | undefined>): Promise<Fault | undefined> {
    try {
      await settle();
      return hasLeft() ? undefined : await look();
    } catch (error) {
      if (!(error instanceof DocumentGone && access.browser.isConnected)) throw error;
    }
  }
  return {
    hasLeft,
    settle,
    async faultIn(look) {
      const fault = await settledLook(look);
      const pending = tab.requests.count;
      if (fault === undefined || pending === 0 || tab.requests.started === cause.requestsBefore) return fault;
      await access.until(() => tab.requests.count < pending, SLOW_SERVER_MS);
      return settledLook(look);
    },
  };
}
