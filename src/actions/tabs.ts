import { z } from "zod";
import type { RemoteBrowser } from "../browser/remote-browser.ts";
import type { Tab } from "../browser/tab.ts";
import { TabAccess } from "../browser/tab-access.ts";
import { allowedUrl } from "../policy/typed-url.ts";
import { TillerError } from "../protocol/errors.ts";
import { choice, identifier, urlText } from "../protocol/input.ts";
import { LIMITS } from "../protocol/limits.ts";
import { defineAction } from "./declaration.ts";
import { goTo } from "./navigation.ts";

const tabId = identifier.describe("An id from the observation's tabs");

function tabWithId(browser: RemoteBrowser, id: string): Tab {
  const tab = browser.tabs.find((candidate) => candidate.id === id.toLowerCase());
  if (tab) return tab;
  throw new TillerError(
    "not_found",
    `There is no tab ${JSON.stringify(id)}. The open ones are ${browser.tabs.map((open) => open.id).join(", ")}.`,
  );
}

export const switchTab = defineAction({
  name: "switch_tab",
  description: "Make another tab the active one",
  params: z.strictObject({ tab: tabId }),
  leavesPage: true,
  run: async ({ access: { browser } }, { tab }) => browser.activate(tabWithId(browser, tab)),
});

export const closeTab = defineAction({
  name: "close_tab",
  description: "Close a tab, by default the active one",
  params: z.strictObject({ tab: tabId.optional() }),
  leavesPage: true,
  run: ({ access }, { tab }) =>
    access.deadline.race(access.browser.closeTab(tab === undefined ? access.tab : tabWithId(access.browser, tab))),
});

export const newTab = defineAction({
  name: "new_tab",
  description: "Open a tab and make it the active one",
  params: z.strictObject({ url: urlText.optional() }),
  leavesPage: true,
  async run({ access, state }, { url }) {
    const { browser, refs, deadline } = access;
    const destination = url === undefined ? undefined : allowedUrl(url, state.policy, access.tab.url);
    if (browser.tabs.length >= LIMITS.tabs)
      throw new TillerError("not_actionable", `A session holds ${LIMITS.tabs} tabs at most. Close one first.`);
    const tab = await deadline.race(browser.openTab());
    try {
      if (destination) await goTo(new TabAccess(browser, tab, refs, deadline), destination);
    } catch (error) {
      await browser.closeTab(tab);
      throw error;
    }
    browser.activate(tab);
  },
});

export const dialogPolicy = defineAction({
  name: "dialog_policy",
  description: "Set how alert, confirm, prompt and beforeunload dialogs are answered from now on",
  params: z.strictObject({
    policy: choice(["dismiss", "accept"]),
    prompt_text: z.string().max(LIMITS.typedChars).optional(),
  }),
  async run({ state }, { policy, prompt_text: promptText }) {
    state.memory.dialogPolicy = { policy, promptText, isChosen: true };
    state.memoryChanged();
  },
});
