import type { Refusal } from "../policy/destination.ts";
import type { Cdp } from "./cdp.ts";
import type { Changes } from "./changes.ts";
import type { BrowserHost } from "./host.ts";
import type { PageFrame } from "./page-frame.ts";
import type { Tab } from "./tab.ts";

/** What the code that screens requests and captures files needs of the browser. */
export interface OpenTabs {
  cdp: Cdp;
  host: BrowserHost;
  changes: Changes;
  tabs: Tab[];
  findFrame(frameId: string): { tab: Tab; frame: PageFrame } | undefined;
  refuse(url: string, refusal: Refusal, isTopLevel: boolean): void;
  closeIfUnused(tab: Tab): void;
}
