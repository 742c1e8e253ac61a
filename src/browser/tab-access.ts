import type { FocusState, PageMethods, Point } from "../page/contract.ts";
import { TillerError } from "../protocol/errors.ts";
import { type Deadline, within } from "../runtime/deadline.ts";
import { takeRoom } from "../runtime/room.ts";
import type { Cdp } from "./cdp.ts";
import {
  type Argument,
  DocumentGone,
  type PageDocument,
  type PagePlugin,
  PageRefusal,
  type Result,
} from "./page-document.ts";
import type { PageFrame } from "./page-frame.ts";
import type { Refs } from "./refs.ts";
import type { RemoteBrowser } from "./remote-browser.ts";
import type { Tab } from "./tab.ts";

/** A child frame that takes longer than this is left out, so that it cannot hold up the page around it. */
const FRAME_WAIT_MS = 3000;

const PLUGIN_WAIT_MS = 10_000;

/** The page's methods, and the protocol's commands, that set off nothing of the page's own. */
const SETS_NOTHING_OFF =
  /^(origin|formTarget|facts|commitment|aim|guardPointer|pointerLanded|frameAt|reachInFrame|focusOn|focusState|taintFocused|nextPaint|beginUpload|stage\w+|hasLoaded|title|printableCopy|lateTimerDue|plainText|startAction|beginCheck|checkState|beginField|endField|isUndone|keepsTextWhenLeft|beginDrop|misplacement|(Page|Performance)\.get\w+|Input\.setInterceptDrags)$/;

type FrameWork<Value> = (document: PageDocument, frame: PageFrame) => Promise<Value>;

export interface Located {
  frame: PageFrame;
  document: PageDocument;
  id: number;
}

export interface Focus extends Omit<FocusState, "frameId"> {
  frame: PageFrame;
}

/** One call's access to one tab. Nothing is sent once the call's deadline has passed. */
export class TabAccess {
  readonly browser: RemoteBrowser;
  readonly tab: Tab;
  readonly refs: Refs;
  readonly deadline: Deadline;
  /** Something has been sent that the page may have acted on. */
  hasSentInput = false;

  constructor(browser: RemoteBrowser, tab: Tab, refs: Refs, deadline: Deadline) {
    this.browser = browser;
    this.tab = tab;
    this.refs = refs;
    this.deadline = deadline;
  }

  async ask<Method extends keyof PageMethods>(
    document: PageDocument,
    method: Method,
    argument: Argument<Method>,
  ): Promise<Result<Method>> {
    this.deadline.signal.throwIfAborted();
    const hadSentInput = this.hasSentInput;
    this.hasSentInput ||= !SETS_NOTHING_OFF.test(method);
    const notAfter = Date.now() + this.deadline.remainingMs;
    try {
      return await this.deadline.race(
        document.call(method, argument, notAfter, (bytes) => takeRoom(this.deadline, bytes)),
      );
    } catch (error) {
      if (error instanceof PageRefusal || (error instanceof DocumentGone && !error.mayHaveArrived))
        this.hasSentInput = hadSentInput;
      // It was held back by a slow navigation, during which the deadline was paused.
      const wasTurnedAway = error instanceof PageRefusal && error.code === "timeout" && Date.now() > notAfter;
      if (wasTurnedAway && this.deadline.remainingMs > 0) return this.ask(document, method, argument);
      throw error;
    }
  }

  send: Cdp["send"] = async (method, params) => {
    this.deadline.signal.throwIfAborted();
    this.hasSentInput ||= !SETS_NOTHING_OFF.test(method);
    const sent = this.tab.cdp.send(method, params).catch((error: Error) => {
      throw this.tab.isClosed
        ? (this.tab.top.document.fate ?? new DocumentGone())
        : new TillerError("not_actionable", `The browser refused: ${error.message}`);
    });
    return this.deadline.race(sent);
  };

  /** Input that closes its own tab, or sends it elsewhere, has been delivered although it is never acknowledged. */
  async sendInput(events: Promise<unknown>[]): Promise<void> {
    await Promise.all(events).catch((error: unknown) => {
      if (!(error instanceof DocumentGone) || !this.browser.isConnected) throw error;
    });
  }

  /** Whether the condition came to hold in time. Throws if the tab crashes or the connection drops. */
  async until(condition: () => boolean, withinMs?: number): Promise<boolean> {
    const { deadline, browser, tab } = this;
    const wait = (): Promise<boolean> =>
      deadline.race(browser.changes.until(() => condition() || tab.isClosed, withinMs ?? deadline.remainingMs + 1000));
    // The deadline may be paused meanwhile.
    while (!(await wait()) && withinMs === undefined);
    const { fate } = this.tab.top.document;
    if (fate) throw fate;
    return condition();
  }

  /** Tells a document which of its elements hold which frames. It costs round trips only for new ones. */
  async bindChildren(frame: PageFrame): Promise<void> {
    await this.deadline.race(Promise.all(this.tab.childrenOf(frame).map(({ id }) => frame.document.bindFrame(id))));
  }

  /** The top frame's failure is the call's; a child frame that fails, or is slow, gives undefined. */
  async inFrame<Value>(frame: PageFrame, work: FrameWork<Value>, waitMs = FRAME_WAIT_MS): Promise<Value | undefined> {
    const { document } = frame;
    if (document.isStuck) return;
    const result = this.bindChildren(frame).then(() => work(document, frame));
    if (frame === this.tab.top) return result;
    const answer = await within(
      waitMs,
      result.then(
        (value) => ({ value }),
        () => ({ value: undefined }),
      ),
    );
    if (!answer) document.markStuck();
    return answer?.value;
  }

  /** Starts the work in every frame at once. The results are by frame id, the top frame's first. */
  inEveryFrame<Value>(work: FrameWork<Value>, waitMs?: number): Map<string, Promise<Value | undefined>> {
    return new Map([...this.tab.frames.values()].map((frame) => [frame.id, this.inFrame(frame, work, waitMs)]));
  }

  /** A plugin is sent to a document once. A frame that fails or navigates away gives no result. */
  async callPlugin<Value>(
    plugin: PagePlugin,
    method: string,
    argument: unknown,
  ): Promise<{ frame: PageFrame; value: Value }[]> {
    const calls = this.inEveryFrame(
      async (document, frame) => ({ frame, value: await document.callPlugin<Value>(plugin, method, argument) }),
      PLUGIN_WAIT_MS,
    );
    const results = await this.deadline.race(Promise.allSettled(calls.values()));
    return results.flatMap((result) =>
      result.status === "fulfilled" && result.value?.value !== undefined ? [result.value] : [],
    );
  }

  async locate(ref: string): Promise<Located> {
    const place = this.refs.lookUp(ref);
    if (!place)
      throw new TillerError("element_not_found", `There is no element ${ref}. Use a ref from the latest observation.`);
    const holder = (tab: Tab): PageFrame | undefined =>
      tab.frames.values().find(({ document }) => document.token === place.token);
    // After a reconnection a document has to say who it is.
    if (!holder(this.tab))
      await Promise.all(
        this.inEveryFrame(async (document) => document.token ?? this.ask(document, "origin", undefined)).values(),
      );
    const frame = holder(this.tab);
    if (frame) return { frame, document: frame.document, id: place.id };
    const other = this.browser.tabs.find(holder);
    const reason = other
      ? `is in tab ${other.id}. Switch to that tab first.`
      : "belonged to a page that is no longer shown. Observe again.";
    throw new TillerError("element_not_found", `The element ${ref} ${reason}`);
  }

  /** Brings a point of a frame into view through every frame around it, checking that nothing covers it. */
  async toTopPoint(frame: PageFrame, point: Point): Promise<Point> {
    const parent = this.tab.frames.get(frame.parentId ?? "");
    if (!parent) return point;
    await this.bindChildren(parent);
    return this.toTopPoint(parent, await this.ask(parent.document, "reachInFrame", { frameId: frame.id, point }));
  }

  /** The innermost frame at a point of the viewport, and the point within it. */
  async frameAt(point: Point, frame: PageFrame = this.tab.top): Promise<{ frame: PageFrame; point: Point }> {
    await this.bindChildren(frame);
    const inner = await this.ask(frame.document, "frameAt", point);
    const child = inner && this.tab.frames.get(inner.frameId);
    return inner && child ? this.frameAt(inner.point, child) : { frame, point };
  }

  /** The frame that has the keyboard focus, and the state of its focused field. */
  async focus(frame: PageFrame = this.tab.top): Promise<Focus> {
    await this.bindChildren(frame);
    const { frameId = "", ...field } = await this.ask(frame.document, "focusState", undefined);
    const child = this.tab.frames.get(frameId);
    return child ? this.focus(child) : { frame, ...field };
  }
}
