import type { PageAnswer } from "../page/contract.ts";
import type { DestinationPolicy, Refusal } from "../policy/destination.ts";
import type { DialogInfo, Download, PageError } from "../protocol/observation.ts";
import type { BrowserOptions } from "../protocol/session.ts";

/** What a new connection needs in order to carry on where the last one stopped. */
export interface BrowserMemory {
  /** By target id, in the order of opening. */
  tabs: Record<string, { id: string; isNew: boolean }>;
  tabsOpened: number;
  activeTab?: string;
  dialogPolicy: { policy: "dismiss" | "accept"; promptText?: string };
  /** Where the session has been, if it has a profile to save. */
  origins: string[];
  /** The credentials that it has typed, if it has a profile to save. */
  logins?: string[];
}

export interface IncomingDownload {
  url: string;
  /** What the server or the browser calls it, if anything. */
  filename: string | undefined;
  contentType: string;
  declaredBytes?: number;
  /** A reason in place of the bytes when they cannot be had. */
  body: ReadableStream<Uint8Array> | string;
}

/** A file that came in place of a tab's next page. */
export interface TabDownload {
  isPdf: boolean;
  isInlinePdf: boolean;
  isSaving: boolean;
  /** The caller named its address, rather than setting off something on the page. */
  wasAskedFor?: boolean;
  saved?: Download;
}

/** The session, as its browser sees it. No text that is passed to it has been redacted yet. */
export interface BrowserHost {
  options: BrowserOptions;
  policy: DestinationPolicy;
  memory: BrowserMemory;
  memoryChanged(): void;
  navigated(tab: string, url: string): void;
  dialogOpened(dialog: DialogInfo): void;
  refused(url: string, refusal: Refusal): void;
  failed(error: PageError): void;
  answered(answer: PageAnswer<unknown>): void;
  /** Resolves once the bytes are stored or given up on. */
  download(download: IncomingDownload): Promise<Download | undefined>;
  /** Downloads that have been asked for or have begun, and are not over. */
  unfinishedDownloads(): number;
  disconnected(): void;
}
