import { z } from "zod";
import type { TabAccess } from "../browser/tab-access.ts";
import { allowedUrl, destinationRefused } from "../policy/typed-url.ts";
import { TillerError } from "../protocol/errors.ts";
import { urlText } from "../protocol/input.ts";
import { defineAction } from "./declaration.ts";

/** Chrome answers these commands before it has started on the navigation. */
const START_WAIT_MS = 2000;

/** A navigation that fails leaves the page where it was. */
const NO_EFFECT = { effect: "none" } as const;

/** Sets off a navigation, and fails unless the tab gets somewhere or a file comes of it. */
async function travel(access: TabAccess, start: () => Promise<unknown>): Promise<void> {
  const { tab, browser } = access;
  const { top } = tab;
  const { document, loaderId } = top;
  const [refusalBefore, movesBefore] = [browser.lastRefusal, tab.moves];
  Object.assign(tab, { failure: undefined, download: undefined, refusedToLeave: false });
  const hasArrived = (): boolean =>
    top.document !== document || tab.moves !== movesBefore || tab.download !== undefined;

  // The command itself stays unanswered for as long as a download is being saved.
  let isAnswered = false;
  const started = start().finally(() => {
    isAnswered = true;
    browser.changes.announce();
  });
  const answer = await Promise.race([
    started,
    access.until(() => isAnswered || tab.download !== undefined).then(() => isAnswered && started),
  ]);
  const errorText: string | undefined = Object(answer).errorText;
  if (!errorText)
    await access.until(() => hasArrived() || top.loaderId !== loaderId || tab.refusedToLeave, START_WAIT_MS);
  await access.until(() => tab.download !== undefined || top.phase !== "fetching");
  // A page from the back-forward cache is announced only after its loading has stopped.
  if (!errorText)
    await access.until(
      () => hasArrived() || tab.refusedToLeave || tab.failure !== undefined || browser.lastRefusal !== refusalBefore,
      START_WAIT_MS,
    );

  if (tab.download) tab.download.wasAskedFor = true;
  if (tab.refusedToLeave) {
    throw new TillerError(
      "not_actionable",
      'The page asked whether to leave it (beforeunload), and the dialog policy said no. Set dialog_policy to "accept" to leave.',
      NO_EFFECT,
    );
  }
  if (browser.lastRefusal && browser.lastRefusal !== refusalBefore && !hasArrived())
    throw destinationRefused(browser.lastRefusal);
  const failure = tab.failure ?? (hasArrived() ? undefined : (errorText ?? "the server sent no page"));
  if (failure)
    throw new TillerError(
      "navigation_failed",
      `The page could not be loaded: ${failure}. Check the address, or try again.`,
      NO_EFFECT,
    );
}

export function goTo(access: TabAccess, url: URL): Promise<void> {
  return travel(access, () => access.send("Page.navigate", { url: url.href }));
}

async function stepThroughHistory(access: TabAccess, step: -1 | 1): Promise<void> {
  const { entries, currentIndex } = await access.send("Page.getNavigationHistory");
  const entry = entries[currentIndex + step];
  // Every tab starts blank, which is no page to go back to.
  if (!entry || (currentIndex + step === 0 && entry.url === "about:blank")) {
    throw new TillerError("not_actionable", `This tab has no page to go ${step < 0 ? "back" : "forward"} to.`);
  }
  await travel(access, () => access.send("Page.navigateToHistoryEntry", { entryId: entry.id }));
}

export const navigate = defineAction({
  name: "navigate",
  description: "Open a URL in the active tab",
  params: z.strictObject({ url: urlText }),
  leavesPage: true,
  run: ({ access, state }, { url }) => goTo(access, allowedUrl(url, state.policy, access.tab.url)),
});

export const back = defineAction({
  name: "back",
  description: "Go back in the tab's history",
  params: z.strictObject({}),
  run: ({ access }) => stepThroughHistory(access, -1),
});

export const forward = defineAction({
  name: "forward",
  description: "Go forward in the tab's history",
  params: z.strictObject({}),
  run: ({ access }) => stepThroughHistory(access, 1),
});

export const reload = defineAction({
  name: "reload",
  description: "Load the page again",
  params: z.strictObject({}),
  run: ({ access }) => travel(access, () => access.send("Page.reload")),
});
