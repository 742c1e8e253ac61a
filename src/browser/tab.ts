// One tab's frames and navigations, kept up to date from the protocol's events.

import { checkDestination, type Refusal } from "../policy/destination.ts";
import type { TillerError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { type Cdp, type EventName, type EventOf, ignoreFailure, type Protocol } from "./cdp.ts";
import type { Changes } from "./changes.ts";
import { PageHold } from "./downloads/page-hold.ts";
import type { BrowserHost, TabDownload } from "./host.ts";
import { PageDocument } from "./page-document.ts";
import { PageFrame } from "./page-frame.ts";
import { renewLoaders } from "./pause-list.ts";
import { RequestLog } from "./request-log.ts";
import { Requests } from "./requests.ts";
import { setUpTarget } from "./target-setup.ts";

/** Content that a page makes for itself, as against somewhere to go. */
const PAGE_MADE = /^(about|blob|data|javascript):/i;

/** A request's pause can be seven times the size of its body, and so too large for the guard line. */
const LARGE_BODY_BYTES = 4_000_000;

export interface TabOwner {
  host: BrowserHost;
  changes: Changes;
  sessionFor(sessionId: string): Cdp | undefined;
  workerStarted(session: Cdp): void;
  /** The top frame now shows another document or address. */
  moved(tab: Tab): void;
  refuse(url: string, refusal: Refusal, isTopLevel: boolean): void;
  /** A popup or a frame shows a PDF that no response gave away: the page made it, or it came without a type. */
  showsPdf(tab: Tab, frame: PageFrame): void;
  expectPopup(): void;
  checkGuard(): Promise<void>;
  crashed(tab: Tab): void;
}

export class Tab {
  readonly targetId: string;
  readonly cdp: Cdp;
  readonly frames = new Map<string, PageFrame>();
  readonly requests = new Requests();
  readonly log = new RequestLog();
  /** Frames in other processes whose sessions are still being set up. */
  readonly attaching = new Set<string>();
  readonly top: PageFrame;
  readonly hold: PageHold;
  /** The tab whose scripts can reach this one. */
  readonly openerId: string | undefined;
  readonly ready: Promise<void>;
  id: string;
  title = "";
  isSetUp = false;
  isClosed = false;
  /** Why the last navigation of the top frame came to nothing. */
  failure: string | undefined;
  /** The last navigation turned out to be a file. While it is "saving", the page cannot be reached. */
  download: TabDownload | undefined;
  refusedToLeave = false;
  /** Counts navigations of any kind, in any frame. */
  moves = 0;
  fileChooser: Protocol.Page.FileChooserOpenedEvent | undefined;
  draggedData: Protocol.Input.DragData | undefined;
  readonly #owner: TabOwner;
  readonly #frameSessions = new Map<string, { frameId: string; session: Cdp }>();
  readonly #openedAt = Date.now();
  readonly #isSentSomewhere: boolean;

  constructor(owner: TabOwner, id: string, attached: Protocol.Target.AttachedToTargetEvent, cdp: Cdp) {
    const { targetInfo: target, waitingForDebugger: isNew } = attached;
    const { targetId, url } = target;
    this.#owner = owner;
    this.id = id;
    this.targetId = targetId;
    this.cdp = cdp;
    this.hold = new PageHold(cdp, owner.changes);
    this.openerId = target.canAccessOpener ? target.openerId : undefined;
    this.top = this.#addFrame(cdp, targetId, undefined);
    this.top.url = url;
    this.#isSentSomewhere = url === "";
    this.#on(cdp, "Inspector.targetCrashed", () => owner.crashed(this));
    this.#on(cdp, "Input.dragIntercepted", ({ data }) => {
      this.draggedData = data;
    });
    this.ready = (isNew ? this.#adopt(cdp, true) : this.#adoptUnlessCrashed(cdp)).then(() => {
      this.isSetUp = true;
      owner.changes.announce();
    });
  }

  get url(): string {
    return this.top.url || "about:blank";
  }

  /** A popup that is about to show its first page. One that its opener writes into stays blank. */
  get isOpening(): boolean {
    return (
      Date.now() - this.#openedAt < LIMITS.settleMs &&
      (!this.isSetUp || this.top.phase !== "idle" || (this.top.isBlank && this.#isSentSomewhere))
    );
  }

  childrenOf(frame: PageFrame): PageFrame[] {
    return [...this.frames.values()].filter(({ parentId }) => parentId === frame.id);
  }

  /** Fails the calls in flight, with a reason if there is a better one than that the page has gone. */
  close(reason?: TillerError): void {
    this.isClosed = true;
    for (const frame of this.frames.values()) frame.document.leave(reason);
  }

  #on<Name extends EventName>(cdp: Cdp, name: Name, handle: (event: EventOf<Name>) => void): void {
    cdp.on(name, (event) => {
      handle(event);
      this.#owner.changes.announce();
    });
  }

  #newDocument(cdp: Cdp, frameId: string): PageDocument {
    return new PageDocument(cdp, frameId, (answer) => this.#owner.host.answered(answer));
  }

  #addFrame(cdp: Cdp, id: string, parentId: string | undefined): PageFrame {
    const frame = new PageFrame(id, parentId, this.#newDocument(cdp, id));
    this.frames.set(id, frame);
    return frame;
  }

  #removeFrame(frame: PageFrame): void {
    for (const child of this.childrenOf(frame)) this.#removeFrame(child);
    frame.document.leave();
    this.frames.delete(frame.id);
    this.requests.forgetFrame(frame.id, false);
  }

  #replaceDocument(frame: PageFrame, cdp: Cdp): void {
    for (const child of this.childrenOf(frame)) this.#removeFrame(child);
    frame.document.leave();
    frame.document = this.#newDocument(cdp, frame.id);
  }

  /** Commands to a crashed frame are never answered, so it has no document until it loads again. */
  #frameCrashed(frameId: string, cdp: Cdp): void {
    const frame = this.frames.get(frameId);
    if (!frame) return;
    this.#replaceDocument(frame, cdp);
    frame.document.leave();
    this.attaching.delete(frameId);
  }

  /** In Chrome 150, giving a crashed page a viewport ends the whole browser. */
  async #adoptUnlessCrashed(cdp: Cdp): Promise<void> {
    await ignoreFailure(cdp.send("Inspector.enable"));
    if (!this.isClosed) await this.#adopt(cdp, true);
  }

  /** Follows a session of this tab: its own, or that of a frame in another process. */
  async #adopt(cdp: Cdp, isPage: boolean): Promise<void> {
    this.#followFrames(cdp);
    this.#followNavigations(cdp);
    this.#followRequests(cdp);
    this.#answerDialogs(cdp);
    await Promise.all([setUpTarget(cdp, this.#owner.host, isPage), this.#learnFrames(cdp)]);
  }

  /** Frames that were there before this session began, or that came back from the back-forward cache. */
  async #learnFrames(cdp: Cdp): Promise<void> {
    const learn = ({
      frame: { id, parentId, url, urlFragment = "" },
      childFrames = [],
    }: Protocol.Page.FrameTree): void => {
      const frame = this.frames.get(id) ?? this.#addFrame(cdp, id, parentId);
      frame.parentId ??= parentId;
      if (frame.isBlank && url !== ":") frame.url = url + urlFragment;
      childFrames.forEach(learn);
    };
    await ignoreFailure(cdp.send("Page.getFrameTree").then(({ frameTree }) => learn(frameTree)));
    this.#owner.changes.announce();
  }

  #followFrames(cdp: Cdp): void {
    this.#on(cdp, "Page.frameAttached", ({ frameId, parentFrameId }) => {
      if (!this.frames.has(frameId)) this.#addFrame(cdp, frameId, parentFrameId);
    });
    this.#on(cdp, "Page.frameDetached", ({ frameId, reason }) => {
      const frame = this.frames.get(frameId);
      // A swap only moves the frame to another process.
      if (frame && frame !== this.top && reason === "remove") this.#removeFrame(frame);
    });
    this.#on(cdp, "Target.attachedToTarget", ({ sessionId, targetInfo: { targetId, type } }) => {
      const session = this.#owner.sessionFor(sessionId);
      if (!session) return;
      if (type !== "iframe") return this.#owner.workerStarted(session);
      const frame = this.frames.get(targetId);
      if (frame) this.#replaceDocument(frame, session);
      else this.#addFrame(session, targetId, undefined);
      this.#on(session, "Inspector.targetCrashed", () => this.#frameCrashed(targetId, session));
      this.#frameSessions.set(sessionId, { frameId: targetId, session });
      this.#whileAttaching(targetId, this.#adopt(session, false));
    });
    this.#on(cdp, "Target.detachedFromTarget", ({ sessionId }) => this.#frameSessions.delete(sessionId));
    this.#on(cdp, "Page.fileChooserOpened", (event) => {
      this.fileChooser = event;
    });
  }

  #whileAttaching(frameId: string, work: Promise<unknown>): void {
    this.attaching.add(frameId);
    void work.finally(() => {
      this.attaching.delete(frameId);
      this.#owner.changes.announce();
    });
  }

  /** A page from the back-forward cache announces none of its frames, and those in other processes attach before it. */
  #restoreFrames(cdp: Cdp): void {
    const missing = [...this.#frameSessions.values()].filter(({ frameId }) => !this.frames.has(frameId));
    for (const { frameId, session } of missing) this.#addFrame(session, frameId, undefined);
    const sessions = [cdp, ...missing.map(({ session }) => session)];
    this.#whileAttaching(
      this.top.id,
      Promise.all(sessions.flatMap((session) => [this.#learnFrames(session), renewLoaders(session)])),
    );
  }

  #committed(cdp: Cdp, { frame: event, type }: Protocol.Page.FrameNavigatedEvent): void {
    const frame = this.frames.get(event.id) ?? this.#addFrame(cdp, event.id, event.parentId);
    const isRestored = type === "BackForwardCacheRestore";
    this.#replaceDocument(frame, cdp);
    this.requests.forgetFrame(frame.id, frame === this.top, event.loaderId);
    frame.parentId ??= event.parentId;
    frame.url = event.unreachableUrl ?? event.url + (event.urlFragment ?? "");
    frame.phase = isRestored ? "idle" : "parsing";
    frame.hasLoaded = isRestored;
    frame.hasFailed = event.unreachableUrl !== undefined;
    if (isRestored) this.#restoreFrames(cdp);
    void ignoreFailure(frame.document.world());
    this.moves++;
    if (event.mimeType === "application/pdf") this.#owner.showsPdf(this, frame);
    if (frame !== this.top) return;
    this.download = undefined;
    if (event.unreachableUrl) this.failure ??= "the browser could not load it";
    this.#owner.moved(this);
  }

  #screenScheme(url: string, isTopLevel: boolean): boolean {
    const parsed = PAGE_MADE.test(url) ? undefined : URL.parse(url);
    const refusal = parsed && checkDestination(parsed, this.#owner.host.policy);
    if (refusal?.risk === "scheme") this.#owner.refuse(url, refusal, isTopLevel);
    return refusal?.risk !== "scheme";
  }

  #followNavigations(cdp: Cdp): void {
    const onFrame = <Name extends EventName>(
      name: Name,
      handle: (frame: PageFrame, event: EventOf<Name>) => void,
    ): void =>
      this.#on(cdp, name, (event) => {
        const frame = this.frames.get((event as { frameId: string }).frameId);
        if (frame) handle(frame, event);
      });

    // The only word of a link to a file: URL, which the renderer refuses by itself.
    onFrame("Page.frameScheduledNavigation", (frame, { url }) => this.#screenScheme(url, frame === this.top));
    this.#on(cdp, "Page.windowOpen", ({ url }) => this.#screenScheme(url, true) && this.#owner.expectPopup());
    onFrame("Page.frameRequestedNavigation", (frame, { url, disposition }) => {
      if (disposition === "currentTab" && url.startsWith("http") && frame.phase !== "fetching")
        frame.phase = "requested";
      if (disposition === "newTab" || disposition === "newWindow") this.#owner.expectPopup();
    });
    onFrame("Page.frameStartedNavigating", (frame, { url, loaderId, navigationType }) => {
      if (/samedocument/i.test(navigationType)) return;
      const wasAskedFor = this.top.hasLoaded && (this.requests.isActing || this.requests.isSettling);
      Object.assign(frame, { phase: "fetching", loaderId, requestedUrls: [url], wasAskedFor });
      if (frame === this.top) this.failure = undefined;
    });
    this.#on(cdp, "Page.frameNavigated", (event) => this.#committed(cdp, event));
    onFrame("Page.navigatedWithinDocument", (frame, { url }) => {
      if (frame.phase === "requested") frame.phase = "idle";
      this.moves++;
      const hasMoved = url !== frame.url;
      frame.url = url;
      if (hasMoved && frame === this.top) this.#owner.moved(this);
    });
    onFrame("Page.lifecycleEvent", (frame, { name }) => {
      if (name === "DOMContentLoaded" && frame.phase === "parsing") frame.phase = "idle";
      if (name === "load") frame.hasLoaded = true;
    });
    onFrame("Page.frameStoppedLoading", (frame) => {
      if (frame.phase !== "requested") frame.phase = "idle";
      frame.hasLoaded = true;
    });
  }

  #followRequests(cdp: Cdp): void {
    this.log.follow(cdp, this.top, this.#owner.changes);
    this.#on(cdp, "Network.requestWillBeSent", (event) => {
      this.requests.begin(event);
      const frame = this.frames.get(event.frameId ?? "");
      if (frame?.loaderId === event.requestId) frame.requestedUrls.push(event.request.url);
    });
    cdp.on("Network.requestWillBeSentExtraInfo", ({ headers }) => {
      if (Number(headers["Content-Length"] ?? headers["content-length"]) > LARGE_BODY_BYTES)
        void this.#owner.checkGuard();
    });
    cdp.on("Network.responseReceived", (event) => this.requests.receive(event));
    this.#on(cdp, "Network.loadingFinished", ({ requestId }) => this.requests.end(requestId));
    this.#on(cdp, "Network.loadingFailed", ({ requestId, errorText, canceled }) => {
      this.requests.end(requestId);
      const frame = this.frames.values().find(({ loaderId }) => loaderId === requestId);
      // Any other failure goes on to commit an error page.
      if (frame?.phase === "fetching" && (canceled || errorText === "net::ERR_ABORTED")) frame.phase = "idle";
      else if (frame === this.top && frame.phase === "fetching") this.failure ??= errorText;
    });
  }

  #answerDialogs(cdp: Cdp): void {
    const { host } = this.#owner;
    this.#on(cdp, "Page.javascriptDialogOpening", ({ type, message, defaultPrompt }) => {
      const { policy, promptText = defaultPrompt } = host.memory.dialogPolicy;
      host.dialogOpened({ type, message, handled: policy });
      if (type === "beforeunload" && policy === "dismiss") {
        this.refusedToLeave = true;
        this.top.phase = "idle";
      }
      void ignoreFailure(cdp.send("Page.handleJavaScriptDialog", { accept: policy === "accept", promptText }));
    });
  }
}
