// What a session did, as it is kept until a script is made of it. All its text has been redacted.
import type { ScriptItem } from "./script.ts";
import type { BrowserOptions, GateRisk } from "./session.ts";

/** Controls of the chosen one's role and name that have the same of its cells. */
export interface Rivals {
  /** Indexes into `cells`. */
  share: number[];
  /** How many stand before and after the chosen one. */
  before: number;
  after: number;
  /** Behind a dialog, where a target does not look. They still count towards `nth`. */
  areCovered: boolean;
}

/** An element as it was when a step chose it, with what it takes to tell it from the others. */
export interface ChosenElement {
  role: string;
  name: string;
  /** The separate texts that its name is made of, if there are several. */
  nameParts?: string[];
  /** The texts of its row or card, or else those nearest to it. */
  cells: string[];
  isItem: boolean;
  rivals: Rivals[];
  /** Its place among the controls of its role in its row. */
  inRow: { nth: number; of: number };
  /** Its name is the row's own title, or differs from row to row. */
  isNamedForRow: boolean;
  /** The names of the nearest controls of its role. */
  peers: string[];
  /** What the markup calls it, such as "id=save". */
  keys: string[];
  checked?: boolean;
  /** A list in which one choice replaces another. */
  isSingleChoice?: boolean;
  field?: { isPassword: boolean; isBlank: boolean };
  /** Only a part of the page had been read, so it may have more rivals. */
  isPartial?: boolean;
  /** The hover or the scroll that brought it up. */
  revealedBy?: number;
}

/** The field at the focus, which keys without a ref went to. */
export interface TypedField {
  /** Set if it was empty or all selected, so that they gave it its whole value. */
  replaced?: ChosenElement;
}

/** A text that came onto the page. */
export interface NewText {
  role: string;
  text: string;
  /** The row that it is in, if that row was there before. */
  row?: { role: string; title: string };
  /** What was typed or chosen, is in it, and was nowhere on the page before. */
  echoes?: string[];
  /** It was there before, with other numbers. */
  isRecount?: boolean;
}

/** What a `wait` was for. */
export interface AwaitedText {
  text?: string;
  text_gone?: string;
}

/** What followed a step, up to the next one. */
export interface Aftermath {
  url: string;
  messages: string[];
  gained: NewText[];
  /** Titles of chosen rows that have left the page. */
  gone: string[];
  hasDownload: boolean;
  /** How long the caller waited before going on. */
  waitedMs: number;
  awaited?: AwaitedText[];
}

export interface JournalEntry {
  version: 1;
  seq: number;
  runId?: string;
  url: string;
  /** An action with a `ChosenElement` for each ref, or else an item that reads the page. */
  step: { type: string; target?: ChosenElement } & Record<string, unknown>;
  typedField?: TypedField;
  reading?: { item: ScriptItem; text?: string };
  risks: GateRisk[];
  credentialIds: string[];
  /** The site accepted a request that changes something. */
  hasWritten: boolean;
  /** Its outcome was unknown, with something against it. */
  isDoubted?: boolean;
  /** "rejected": the site turned it down. "broken": it failed part of the way. "idle": nothing came of it. */
  fate?: "rejected" | "broken" | "idle";
  aftermath?: Aftermath;
}

/** What a script is made from. */
export interface Example {
  entries: JournalEntry[];
  /** Those of the browser that it was done in. */
  options: Partial<BrowserOptions>;
}
