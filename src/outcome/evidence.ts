// What was seen during one step. The page and the browser gather it, and `judge` weighs it.
import type { DialogInfo, PageError, PageMessage } from "../protocol/outcome.ts";

export type Tone = "error" | "warning" | "success";

/** A message that the page has shown. */
export interface Notice extends PageMessage {
  /**
   * "flash": a toast or flash message, which by convention answers what was just done. "banner": any other box or live
   * region. "inline": an error beside a field. "stray": text that merely looks like an error. "spoken": for screen
   * readers alone.
   */
  kind: "flash" | "banner" | "inline" | "stray" | "spoken";
  tone?: Tone;
  /** The tone comes from its colour, and not from its markup. */
  isToneGuessed?: boolean;
  /** It came with its document. */
  isOnLoad?: boolean;
  /** The same text was showing already, and has been written again. */
  isRepeat?: boolean;
  /** It came as a part of something larger, such as a dialog or a tab's panel. */
  isPartOfMore?: boolean;
}

export interface InvalidField {
  /** Such as `textbox "Email"`. */
  field: string;
  /** What the page says is wrong with it. */
  text: string;
  isEmpty: boolean;
  /** It was marked before the step. */
  isOld?: boolean;
}

/** The form, or the loose group of fields, that the worked control belongs to. */
export interface AimedForm {
  /** Recognises the form after a reload. */
  key: string;
  /** "submit" surely tries to send it, "button" may, and "field" does so only if a navigation follows. */
  by: "submit" | "button" | "field";
  asksPassword: boolean;
}

export interface FormState {
  key: string;
  invalid: InvalidField[];
  /** The error messages that show in it. */
  errors?: string[];
  /** It shows the same fields, and has not been emptied. */
  isKept: boolean;
}

/** A checkbox, switch or radio button that is as it was before the click. */
export interface UnmovedControl {
  control: string;
  isOn: boolean;
  /** Its state is drawn with classes, or is one that pages often leave as it is, such as `aria-pressed`. */
  isGuessed: boolean;
  /** The page has opened a dialog, or set a timer, so the change may still come. */
  mayFollow: boolean;
}

/** One document's account of the last action, or of its own loading if it has had none. */
export interface Review {
  hasChanged: boolean;
  notices: Notice[];
  /** Short plain texts that the action wrote; or the gist of a page that came with an HTTP error. */
  remarks: string[];
  /** The aimed form if it is still there; on a new page, every form. */
  forms: FormState[];
  unmoved?: UnmovedControl;
  /** The text of a dialog that the action opened, and that only tells something. */
  announcement?: string;
  /** Why the browser refused to send the form. */
  unsent?: string;
}

/** What a document adds to each of its answers. */
export interface Seen {
  /** The messages and errors since its last answer. */
  notices: Notice[];
  errors: PageError[];
  errorCount: number;
  aimed?: AimedForm;
  /** Only after a call that waited for the page to settle. */
  review?: Review;
}

export interface SeenRequest {
  method: string;
  url: string;
  status?: number;
  /** Why it will never be answered. */
  failure?: string;
  isCancelled?: boolean;
  isDocument: boolean;
  /** To the site of the page or of the frame that was acted in, or wherever their forms go. */
  isOwnSite: boolean;
  /** A page that the step led to made it while loading. */
  isOfNextPage: boolean;
  /** The same request has failed before with no action behind it. */
  failsAnyway: boolean;
}

export interface Evidence extends Review {
  /**
   * "activate": a click, or a key that sets something off. "send": handing over a file.
   * "choose": a choice, which a page may save at once. "edit":
   * typing, which is not finished until it is sent. "other": travel, waiting and looking around.
   */
  intent: "activate" | "send" | "choose" | "edit" | "other";
  /** A click or a key: one that changes nothing is worth a word. */
  expectsChange: boolean;
  isSynthetic: boolean;
  aimed?: AimedForm;
  /** Where the step led, if to a new document. */
  landing?: "same-address" | "elsewhere";
  requests: SeenRequest[];
  dialogs: DialogInfo[];
  /** Those that arose during the step. */
  errors: PageError[];
  /** The caller has set the dialog policy, and so expects its answers. */
  isPolicyChosen: boolean;
  /** Texts with which this site has turned down an earlier step. */
  complaints: ReadonlySet<string>;
}
