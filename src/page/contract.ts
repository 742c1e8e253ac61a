// What passes between the session object and the script in a page. The page never cuts text short, because a secret
// cut in two could not be recognised: the session object redacts first and cuts afterwards.

import type { Seen } from "../outcome/evidence.ts";
import type { ControlFacts, LiveCommitment } from "../protocol/control-facts.ts";
import type { Failure } from "../protocol/errors.ts";
import type { ChosenElement, TypedField } from "../protocol/journal.ts";
import type { Challenge, Observation, PageError, Pagination } from "../protocol/observation.ts";
import type { Outline } from "../protocol/outline.ts";
import type { PackedLines } from "../protocol/packed-lines.ts";
import type { Line } from "../protocol/tree.ts";

/** The type of a file that holds a page to be printed. */
export const PRINTABLE_TYPE = "application/x-tiller-printable";

export interface Point {
  x: number;
  y: number;
}

/** The six numbers of a 2D matrix, from a frame's viewport to its parent's. */
export type Projection = [number, number, number, number, number, number];

export type Scrollable = Omit<Observation["scrollables"][number], "ref">;

export interface PageLine extends Line {
  /** Counts from 1 in each document. The session object turns it into a ref. */
  id?: number;
  /** On a frame's line: its CDP id, where its content is drawn, and whether it names a document to load. */
  frame?: { id?: string; projection: Projection; hasSource: boolean };
  pager?: keyof Pagination;
  scroll?: Scrollable;
}

export interface SettleRequest {
  withinMs: number;
}

export interface ReadRequest {
  maxChars: number;
  /** A line's text is never longer than this. */
  longestText: number;
  /** Link targets on this origin are written as paths. */
  topOrigin: string;
  /** An element's id, or a landmark role or CSS selector. */
  scope?: number | string;
  boxes?: boolean;
  attributes?: boolean;
  details?: boolean;
  /** Hands over the errors gathered so far. */
  takeErrors?: boolean;
  settle?: SettleRequest;
  /** Asks for a `mark`. Given an earlier one, a document that is untouched since answers with that and no lines. */
  watch?: { since?: number };
}

export interface PageReading {
  title: string;
  lines: PageLine[];
  /** False when the scope matches nothing here. */
  found: boolean;
  truncated: boolean;
  /** Of the whole document, scaled up from the part that was read if `estimated`. */
  total: { chars: number; targets: number; estimated: boolean };
  scroll: Observation["scroll"];
  /** In a child frame that scrolls: the id to scroll it by. */
  rootId?: number;
  loadState: Observation["navigation"]["load_state"];
  isPdf: boolean;
  challenge: Challenge | null;
  occlusionCheck: Observation["occlusion_check"];
  errors: PageError[];
  errorCount: number;
  /** Some elements may hold closed shadow roots that only the protocol can open. */
  hasShadowSuspects: boolean;
  mark?: number;
}

export interface TypeRequest {
  /** Without one, the text goes in at the keyboard focus and replaces only the selection. */
  id?: number;
  text: string;
  slowly?: boolean;
  /** Leaves the typing to real key events. */
  realKeys?: boolean;
  /** Present when the text holds a secret: what the field reads as, and the origins that must still be in place. */
  secret?: { shownAs: string; origin: string; topOrigin: string };
}

/** With "real-input", the field has the focus and the session object must type; it then calls `confirmTyped`. */
export type TypeResult = "typed" | "real-input";

export interface PressRequest {
  id: number;
  count?: number;
  /** The button stays down, to drag the element. */
  drags?: boolean;
}

export type DropPosition = "before" | "after" | "on";

export type CheckState = boolean | "mixed";

export interface CheckReport {
  state: CheckState;
  /** Its role and name, for a message. */
  control: string;
}

/** How `fill` sets a field. A "text-or-list" offers options as it is typed in, and may or may not take other text. */
export type FieldKind = "text" | "list" | "text-or-list" | "toggle";

export interface FocusState {
  /** The focus is inside this child frame. */
  frameId?: string;
  tainted: boolean;
  /** What the focused field holds, unless it is tainted. */
  text?: string;
}

export type Intent = { kind: "click" } | { kind: "key"; key: string } | { kind: "select"; values: string[] };

/** Without an id or a point, the control is the focused one. */
export interface ControlRequest {
  id?: number;
  point?: Point;
  intent: Intent;
}

/** A piece of text on screen. A frame's piece has no text. */
export interface ScreenText {
  text: string;
  /** The x, y, width and height of each of its boxes, joined by commas. */
  place: string;
  tainted?: boolean;
  frameId?: string;
  /** It is shown as it stands, and is not what a field holds. */
  isReadable?: boolean;
}

export interface PageAnswer<Value> {
  /** Names the document for as long as it lives, across restarts of the session object. */
  token: string;
  lastId: number;
  /** What tainted fields hold since they were edited, by the placeholder that they read as. */
  edited?: [shownAs: string, value: string][];
  /** Downloads that the page has asked for since the last answer. */
  downloads?: { url: string; filename: string }[];
  /** Absent from a page whose script was put in by an earlier release. */
  seen?: Seen;
  value?: Value;
  failure?: Failure;
}

/** A reading's lines travel beside it. */
export interface SentValue<Value> {
  value?: Value;
  lines?: PackedLines;
}

/** A page whose script was put in by an earlier release gives neither of these, but `value`. */
export interface SentAnswer<Value> extends PageAnswer<Value> {
  sent?: SentValue<Value>;
  held?: { id: number; chars: number };
}

/** A line for `find`. `text` is what else it shows: a value, cells, options. */
export type Searchable = [role: string, name: string, text?: string, frameId?: string];

export interface PointInFrame {
  frameId: string;
  point: Point;
}

/** Everything that the session object may ask of a page. Each takes one JSON value and gives one. */
export interface PageMethods {
  read(request: ReadRequest): Promise<PageReading>;
  settle(request: SettleRequest): Promise<void>;
  finishAction(request: SettleRequest): Promise<void>;
  startAction(): void;
  hasLoaded(): boolean;
  nextPaint(): Promise<void>;
  origin(): string;
  formTarget(id: number | undefined): string | undefined;
  /** A child frame's place is its id between two of `mark`. */
  plainText(mark: string): string;
  outline(): Omit<Outline, "url">;
  listSearchables(): Searchable[];
  claimSearchables(indexes: number[]): (number | undefined)[];
  facts(request: ControlRequest): ControlFacts[];
  /** For the control at that index of `facts`. */
  commitment(request: ControlRequest & { index: number }): LiveCommitment | undefined;
  describeTypedField(): TypedField | undefined;
  describeChosen(place: { id?: number; point?: Point }): ChosenElement | undefined;
  focusesPassword(): boolean;
  aim(request: { id: number; enabled: boolean }): Point;
  /** Until `pointerLanded`, a real press that misses the element is swallowed. */
  guardPointer(request: PressRequest): Point;
  guardRepeats(request: { point: Point; count?: number }): void;
  pointerLanded(): void;
  click(id: number): void;
  clickAt(point: Point): void;
  frameAt(point: Point): PointInFrame | undefined;
  reachInFrame(request: PointInFrame): Point;
  focusOn(id: number): FocusState;
  focusState(): FocusState;
  /** Makes the focused field read as this text. */
  taintFocused(shownAs: string): void;
  type(request: TypeRequest): Promise<TypeResult>;
  confirmTyped(): Promise<void>;
  select(request: { id: number; values: string[] }): Promise<void>;
  beginCheck(request: { id: number; checked: boolean }): CheckState;
  checkState(): CheckReport | undefined;
  beginField(id: number): FieldKind;
  endField(): void;
  isUndone(id: number): boolean;
  keepsTextWhenLeft(id: number): Promise<boolean>;
  focusSubmitter(ids: number[]): Promise<void>;
  beginDrop(request: { id: number; sourceId?: number; position: DropPosition }): void;
  nextDropPoint(pause: SettleRequest): Promise<Point | undefined>;
  misplacement(): string | undefined;
  scroll(request: { id?: number; deltaX: number; deltaY: number }): string | undefined;
  beginUpload(id: number): boolean;
  stageFile(file: { name: string; type: string }): void;
  stageBytes(base64: string): void;
  finishUpload(): void;
  describeBlob(url: string): { size: number; type: string } | undefined;
  /** The browser holds the blob now, so the page may leave. */
  releaseBlob(url: string): void;
  lateTimerDue(): number | undefined;
  printableCopy(): string;
  title(): string;
  listScreenTexts(): ScreenText[];
  mask(indexes: number[] | "all"): Promise<void>;
  unmask(): void;
  isMasked(): boolean;
}
