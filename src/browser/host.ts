import type { PageAnswer } from "../page/contract.ts";
import type { DestinationPolicy, Refusal } from "../policy/destination.ts";
import type { DialogInfo, Download, PageError } from "../protocol/observation.ts";
import type { BrowserOptions } from "../protocol/session.ts";
import type { FileHeaders } from "./downloads/file-types.ts";

/** What a new connection needs in order to carry on where the last one stopped. */
export interface BrowserMemory {
  /** By target id, in the order of opening. */
  tabs: Record<string, { id: string; isNew: boolean }>;
  tabsOpened: number;
  activeTab?: string;
  dialogPolicy: { policy: "dismiss" | "accept"; promptText?: string; isChosen?: boolean };
  /** Where the session has been since its profile was last saved, if it has one. */
  origins: string[];
}

export interface IncomingDownload extends Partial<FileHeaders> {
  url: string;
  /** What the page or the browser would call it. */
  suggested?: string;
  /** It ends only if the file is whole, and otherwise throws: a TillerError with the reason, or StartOver. */
  body: AsyncIterable<Uint8Array>;
}

/** The bytes so far are to be dropped, and these taken instead. */
export class StartOver extends Error {
  readonly body: AsyncIterable<Uint8Array>;

  constructor(body: AsyncIterable<Uint8Array>) {
    super();
    this.body = body;
  }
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
  /** Refuses a navigation that would take a typed secret to another site. */
  checkForm(url: URL, readBody: () => string | undefined): Refusal | undefined;
  refused(url: string, refusal: Refusal): void;
  failed(error: PageError): void;
  answered(answer: PageAnswer<unknown>): void;
  /** Resolves once the bytes are stored or given up on. */
  download(download: IncomingDownload): Promise<Download>;
  /** A download counts as unfinished until the result is called. */
  expectDownload(): () => void;
  /** Downloads that have been asked for or have begun, and are not over. */
  unfinishedDownloads(): number;
  readonly hasSecrets: boolean;
  redact(text: string): string;
  /** The session's answer to a Basic challenge, if this origin may have it. */
  loginFor(origin: string): Promise<{ username: string; password: string } | undefined>;
  disconnected(): void;
}
