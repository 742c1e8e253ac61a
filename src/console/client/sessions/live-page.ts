// The picture of a session's page, and a person's input to it. Calls go one at a time, in the order they were made.
import { useEffect, useMemo, useState } from "preact/hooks";
import type { DialogInfo, Observation, Preview } from "../../../protocol/observation.ts";
import { ApiError, api, failedWith, messageOf } from "../api.ts";
import type { Point } from "../gestures.ts";
import { isSamePage, targetAt } from "./page-lines.ts";

export type Input = { type: string } & Record<string, unknown>;

/** Each picture is a metered request, so a still page is asked less and less often. */
const PAUSE_MS = { least: 1000, growth: 500, most: 5000 };
/** With Live off, so many more pictures follow an action, for a result that comes late. */
const AFTER_ACTION = 2;
const STALE_TRIES = 4;
const DIALOGS_KEPT = 3;

const outdated = (): Error =>
  new Error("The page had changed, so your last input was not sent. Check the picture, then try again.");

/** Whether input that was meant for the picture `seen` would still reach what it was meant for. */
function stillFits(input: Input, seen: Preview, now: Observation & Partial<Preview>): boolean {
  if (input.ref) return true;
  if (!isSamePage(seen, now)) return false;
  const point = (input.type === "click_at" ? input : (input.points as Point[] | undefined)?.[0]) as Point | undefined;
  if (!point) return true;
  const aim = targetAt(seen, point)?.ref;
  return aim === targetAt(now, point)?.ref && (aim !== undefined || seen.url === now.url);
}

function isBusy({ navigation, downloads }: Observation): boolean {
  return navigation.load_state !== "load" || downloads.some(({ state }) => state === "in_progress");
}

export class LivePage {
  shown: Preview | undefined;
  isLive = true;
  /** Why there is no new picture, and why the last input failed. */
  problems: { picture?: string; input?: string } = {};
  /** What the page made of the person's last input. */
  remarks: string[] = [];
  /** The latest that the person's own input brought up. The browser answers them at once, so no picture has them. */
  dialogs: DialogInfo[] = [];
  /** Counts the times that the session's steps may have changed. */
  changes = 0;
  /** Set while a click on a text of the picture picks that text. */
  picker: ((text: string) => void) | undefined;
  readonly path: string;
  readonly #listener: { changed(): void; closed(): void };
  #latest: Observation | undefined;
  #waiting: { input: Input; seen: Preview }[] = [];
  #turn: Promise<unknown> = Promise.resolve();
  #unchanged = 0;
  #picturesOwed = 1;
  #timer: number | undefined;
  #hasEnded = false;

  constructor(path: string, listener: { changed(): void; closed(): void }) {
    this.path = path;
    this.#listener = listener;
  }

  watch(): () => void {
    this.#schedule(0);
    return () => {
      this.#hasEnded = true;
      clearTimeout(this.#timer);
    };
  }

  setLive(isLive: boolean): void {
    this.isLive = isLive;
    this.#picturesOwed = 0;
    this.#schedule(0);
    this.#listener.changed();
  }

  refresh(): Promise<void> {
    return this.#inTurn(() => this.#look());
  }

  /** A click, a drag or a key. It never lands on a page or a control that the person has not seen. */
  send(input: Input): void {
    if (!this.shown) return;
    this.#waiting.push({ input, seen: this.shown });
    void this.#inTurn(async () => {
      if (this.#waiting.length === 0) return;
      await this.#change(() => this.#deliverWaiting()).catch((error: unknown) => {
        this.problems.input = messageOf(error);
        this.#listener.changed();
      });
    });
  }

  /** An action that names its element or needs none, and so must work when the picture is old or missing. */
  command(input: Input): Promise<void> {
    return this.call(async () => {
      const { frame_id } = await api<Observation>("GET", `${this.path}/snapshot?max_chars=1`);
      await this.#act(input, frame_id);
    });
  }

  /** Any other call that may change the page. */
  call<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.#inTurn(() => this.#change(work));
  }

  /** Gives the function that ends it. */
  pickTexts(picker: (text: string) => void): () => void {
    this.picker = picker;
    void this.refresh();
    return () => {
      this.picker = undefined;
      this.#listener.changed();
    };
  }

  forgetDialogs(): void {
    this.dialogs = [];
    this.#listener.changed();
  }

  #inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  async #change<Value>(work: () => Promise<Value>): Promise<Value> {
    this.problems.input = undefined;
    try {
      return await work();
    } finally {
      this.changes++;
      this.#unchanged = 0;
      this.#picturesOwed = 1 + AFTER_ACTION;
      await this.#look();
    }
  }

  async #act(input: Input, frame_id: string): Promise<void> {
    const after = await api<Observation>("POST", `${this.path}/action`, { ...input, frame_id, boxes: true });
    const errors = after.errors.filter(({ kind }) => kind !== "no_effect" && kind !== "page_error");
    this.#latest = after;
    this.remarks = errors.map(({ message }) => message);
    this.dialogs = [...this.dialogs, ...after.dialogs].slice(-DIALOGS_KEPT);
  }

  async #deliverWaiting(): Promise<void> {
    try {
      for (let next = this.#waiting.shift(); next; next = this.#waiting.shift())
        await this.#deliver(next.input, next.seen);
    } finally {
      // What follows a lost key or click would mean something else.
      this.#waiting = [];
    }
  }

  /** A frame goes stale with age, and whenever the page rewrites its address, as a search box does at each key. */
  async #deliver(input: Input, seen: Preview): Promise<void> {
    for (let tries = 0; tries < STALE_TRIES; tries++) {
      const now = this.#latest ?? seen;
      if (!stillFits(input, seen, now)) break;
      try {
        return await this.#act(input, now.frame_id);
      } catch (error) {
        if (!failedWith(error, "stale_frame")) throw error;
        await this.#look();
      }
    }
    throw outdated();
  }

  async #look(): Promise<void> {
    let pauseMs = Math.min(PAUSE_MS.least + PAUSE_MS.growth * this.#unchanged, PAUSE_MS.most);
    try {
      const preview = await api<Preview>("GET", `${this.path}/preview?boxes=1&peek=1${this.picker ? "&texts=1" : ""}`);
      this.#unchanged = preview.image.data === this.shown?.image.data ? this.#unchanged + 1 : 0;
      if (this.shown && !isSamePage(this.shown, preview) && this.#picturesOwed <= AFTER_ACTION) {
        this.remarks = [];
        this.problems.input = undefined;
      }
      this.shown = preview;
      this.#latest = preview;
      this.problems.picture = undefined;
      if (this.#picturesOwed > 0) this.#picturesOwed = Math.max(this.#picturesOwed - 1, Number(isBusy(preview)));
    } catch (error) {
      this.problems.picture = messageOf(error);
      if (failedWith(error, "session_closed")) this.#listener.closed();
      if (error instanceof ApiError) {
        this.#hasEnded ||= error.isLasting;
        pauseMs = Math.max(PAUSE_MS.most, error.retryAfterMs);
      }
    }
    this.#schedule(pauseMs);
    this.#listener.changed();
  }

  #schedule(pauseMs: number): void {
    clearTimeout(this.#timer);
    if (this.#hasEnded || !(this.isLive || this.#picturesOwed > 0)) return;
    this.#timer = setTimeout(() => (document.hidden ? this.#schedule(PAUSE_MS.least) : this.refresh()), pauseMs);
  }
}

/** Draws its component again whenever the page has news. */
export function useLivePage(sessionId: string, closed: () => void): LivePage {
  const [, setDrawings] = useState(0);
  const changed = (): void => setDrawings((drawings) => drawings + 1);
  const page = useMemo(() => new LivePage(`/browsers/${sessionId}`, { changed, closed }), [sessionId]);
  useEffect(() => page.watch(), [page]);
  return page;
}
