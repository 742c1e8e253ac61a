import type { PageDocument } from "./page-document.ts";

/** The renderer asks for a navigation that the browser may then never start, as for a `mailto:` link. */
const REQUEST_WAIT_MS = 400;

/** While a top frame is "fetching", the browser holds back every command to its page. */
export type NavigationPhase = "idle" | "requested" | "fetching" | "parsing";

export class PageFrame {
  readonly id: string;
  parentId: string | undefined;
  document: PageDocument;
  url = "";
  hasLoaded = false;
  /** It shows the browser's error page. */
  hasFailed = false;
  /** Its last navigation sent a form, so it must not be repeated. */
  isPosting = false;
  /** Its last navigation came of an action, and not of the page's loading. */
  wasAskedFor = false;
  /** Of the navigation under way. */
  loaderId: string | undefined;
  /** Every address that it has passed through. */
  requestedUrls: string[] = [];
  #phase: NavigationPhase = "idle";
  #requestedAt = 0;

  constructor(id: string, parentId: string | undefined, document: PageDocument) {
    this.id = id;
    this.parentId = parentId;
    this.document = document;
  }

  get phase(): NavigationPhase {
    return this.#phase === "requested" && this.startDueInMs <= 0 ? "idle" : this.#phase;
  }

  set phase(phase: NavigationPhase) {
    this.#phase = phase;
    if (phase === "requested") this.#requestedAt = Date.now();
  }

  /** How long a requested navigation is still expected to start. */
  get startDueInMs(): number {
    return this.#requestedAt + REQUEST_WAIT_MS - Date.now();
  }

  /** It still shows the empty document that every frame starts with. */
  get isBlank(): boolean {
    return this.url === "" || this.url === "about:blank";
  }
}
