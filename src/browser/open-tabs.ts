import type { Refusal } from "../policy/destination.ts";
import type { Cdp } from "./cdp.ts";
import type { Changes } from "./changes.ts";
import type { EndedLinks } from "./downloads/ended-links.ts";
import type { BrowserHost } from "./host.ts";
import type { PageFrame } from "./page-frame.ts";
import type { Tab } from "./tab.ts";

/** What the code that screens requests and captures files needs of the browser. */
export interface OpenTabs {
  cdp: Cdp;
  host: BrowserHost;
  changes: Changes;
  tabs: Tab[];
  /** Resolves once requests are being screened. */
  guarded: Promise<void>;
  /** The address that marks a new page as a spare one. */
  spareUrl: string;
  /** Who waits for the response in each spare page that asks for a file again, by frame id. */
  secondRequests: Map<string, (answer: AsyncIterable<Uint8Array> | string) => void>;
  endedLinks: EndedLinks;
  sessionFor(sessionId: string): Cdp | undefined;
  findFrame(frameId: string): { tab: Tab; frame: PageFrame } | undefined;
  refuse(url: string, refusal: Refusal, isTopLevel: boolean): void;
  closeIfUnused(tab: Tab): void;
}
