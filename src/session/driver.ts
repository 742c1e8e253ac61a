import type { PerformOptions } from "../actions/declaration.ts";
import type { Action } from "../actions/registry.ts";
import type { PagePlugin } from "../browser/page-document.ts";
import type {
  Download,
  FindResult,
  Observation,
  ObserveOptions,
  Preview,
  PreviewOptions,
  Snapshot,
  TextResult,
} from "../protocol/observation.ts";
import type { DestinationRisk, GateRisk } from "../protocol/session.ts";
import type { Line } from "../protocol/tree.ts";

export interface ReadOptions {
  /** The default is the whole page. A bounded reading keeps what is near the viewport. */
  maxChars?: number;
  /** A ref, a landmark role such as "main", or a CSS selector. `element_not_found` if nothing matches. */
  scope?: string;
  /** Fills `details` on every target. */
  details?: boolean;
}

export interface Reading {
  url: string;
  title: string;
  /** Frames and shadow roots merged in, in reading order, redacted. */
  lines: Line[];
  truncated: boolean;
  challenge: Observation["challenge"];
  /** "cdp" when the protocol fallback had to help. */
  world: "extension" | "cdp";
  /** Grows with every navigation of the active tab, its own included, and with every switch of tab. */
  navigationCount: number;
}

export type Withheld = { kind: "gate"; risk: GateRisk } | { kind: "destination"; risk: DestinationRisk };

export interface Performed {
  /** The step was refused; `message` says why. */
  withheld?: Withheld & { message: string };
  /** What a read-only action found. */
  result?: FindResult | TextResult;
}

export type { PagePlugin };

/**
 * The one path to the page, bound to one call and its deadline. Failures are TillerErrors, and everything returned
 * has been redacted.
 */
export interface Driver {
  /** The active tab's URL and navigation count, at no cost. */
  position(): { url: string; navigationCount: number };
  /** Issues a frame, and reports dialogs, errors and new refs since the last observation. */
  observe(options?: ObserveOptions): Promise<Observation>;
  /** Issues a frame, but leaves dialogs and errors for the next observation. */
  snapshot(options: ObserveOptions): Promise<Snapshot>;
  preview(options?: PreviewOptions): Promise<Preview>;
  /** Reads the page without issuing a frame or using up what the next observation reports. Its refs are real. */
  read(options?: ReadOptions): Promise<Reading>;
  /** A caller's action: checks the frame, acts, and answers with the next observation or the read-only result. */
  act(action: Action, frameId: string, options: ObserveOptions): Promise<Observation | FindResult | TextResult>;
  /** Acts without a frame and waits for the page to settle. */
  perform(action: Action, options?: PerformOptions): Promise<Performed>;
  /** Throws `not_found` or `forbidden` unless the caller may use these credentials; redacts them from now on. */
  attachCredentials(ids: readonly string[]): Promise<void>;
  /** Waits until no download is in progress, and lists all of the session's. */
  finishDownloads(): Promise<Download[]>;
  /**
   * Calls one of a plugin's functions in the isolated world of every frame of the active tab, the top frame first in
   * the result. The plugin is sent to a document once. A frame that fails or navigates away gives no result.
   */
  callPlugin<Result>(plugin: PagePlugin, method: string, argument?: unknown): Promise<Result[]>;
  /** Says that a plugin changed the page: invalidates the frames and waits for the page to settle. */
  settleAfterChange(): Promise<void>;
}
