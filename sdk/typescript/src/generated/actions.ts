// Written by `npm run generate` from the service's schemas. Do not edit.
import type {
  ActionParams,
  ActionResults,
  DragAtPoint,
  FillField,
  FindResult,
  Observation,
  TextResult,
} from "./types.ts";

export const READ_ONLY_ACTIONS: readonly string[] = ["find", "text"];

/** A method for each action. */
export abstract class Actions {
  abstract act<Name extends keyof ActionParams>(name: Name, params: ActionParams[Name]): Promise<ActionResults[Name]>;

  /** Click an element, scrolling to it first if need be; count 2 is a double click */
  click(ref: string, options?: Omit<ActionParams["click"], "ref">): Promise<Observation> {
    return this.act("click", { ...options, ref });
  }

  /** Move the pointer over an element, as for a menu or a tooltip */
  hover(ref: string, options?: Omit<ActionParams["hover"], "ref">): Promise<Observation> {
    return this.act("hover", { ...options, ref });
  }

  /** Replace a field's content with text; submit presses Enter afterwards */
  type(ref: string, text: string, options?: Omit<ActionParams["type"], "ref" | "text">): Promise<Observation> {
    return this.act("type", { ...options, ref, text });
  }

  /** Choose options of a list, by value or else by label */
  select(
    ref: string,
    values: string[],
    options?: Omit<ActionParams["select"], "ref" | "values">,
  ): Promise<Observation> {
    return this.act("select", { ...options, ref, values });
  }

  /** Press a key or a chord, such as Enter, Tab, ArrowDown or Control+a, on ref or at the keyboard focus */
  press(key: string, options?: Omit<ActionParams["press"], "key">): Promise<Observation> {
    return this.act("press", { ...options, key });
  }

  /** Scroll the page, or the scrollable region at ref, by pixels; negative is up or left */
  scroll(deltaY?: number, options?: Omit<ActionParams["scroll"], "delta_y">): Promise<Observation> {
    return this.act("scroll", { ...options, delta_y: deltaY });
  }

  /** Click a point of the viewport, in pixels from its top left corner */
  clickAt(x: number, y: number, options?: Omit<ActionParams["click_at"], "x" | "y">): Promise<Observation> {
    return this.act("click_at", { ...options, x, y });
  }

  /** Insert text at the keyboard focus */
  insertText(text: string, options?: Omit<ActionParams["insert_text"], "text">): Promise<Observation> {
    return this.act("insert_text", { ...options, text });
  }

  /** Wait for a load state, for ms milliseconds, or for text to appear or go; with text, ms is the longest wait */
  wait(options?: ActionParams["wait"]): Promise<Observation> {
    return this.act("wait", { ...options });
  }

  /** Open a URL in the active tab */
  navigate(url: string, options?: Omit<ActionParams["navigate"], "url">): Promise<Observation> {
    return this.act("navigate", { ...options, url });
  }

  /** Go back in the tab's history */
  back(options?: ActionParams["back"]): Promise<Observation> {
    return this.act("back", { ...options });
  }

  /** Go forward in the tab's history */
  forward(options?: ActionParams["forward"]): Promise<Observation> {
    return this.act("forward", { ...options });
  }

  /** Load the page again */
  reload(options?: ActionParams["reload"]): Promise<Observation> {
    return this.act("reload", { ...options });
  }

  /** Make another tab the active one */
  switchTab(tab: string, options?: Omit<ActionParams["switch_tab"], "tab">): Promise<Observation> {
    return this.act("switch_tab", { ...options, tab });
  }

  /** Close a tab, by default the active one */
  closeTab(tab?: string, options?: Omit<ActionParams["close_tab"], "tab">): Promise<Observation> {
    return this.act("close_tab", { ...options, tab });
  }

  /** Open a tab and make it the active one */
  newTab(url?: string, options?: Omit<ActionParams["new_tab"], "url">): Promise<Observation> {
    return this.act("new_tab", { ...options, url });
  }

  /** Set how alert, confirm, prompt and beforeunload dialogs are answered from now on */
  dialogPolicy(
    policy: "dismiss" | "accept",
    options?: Omit<ActionParams["dialog_policy"], "policy">,
  ): Promise<Observation> {
    return this.act("dialog_policy", { ...options, policy });
  }

  /** Search the whole page, beyond the bounded tree, by parts of an element's text, role or name */
  find(options?: ActionParams["find"]): Promise<FindResult> {
    return this.act("find", { ...options });
  }

  /** Read the page's text, plain or as Markdown with tables and links */
  text(options?: ActionParams["text"]): Promise<TextResult> {
    return this.act("text", { ...options });
  }

  /** Give staged Workspace files to a file input, its label, the button that opens it, or a drop area */
  upload(
    ref: string,
    fileIds: string[],
    options?: Omit<ActionParams["upload"], "ref" | "file_ids">,
  ): Promise<Observation> {
    return this.act("upload", { ...options, ref, file_ids: fileIds });
  }

  /** Drag an element to another (to_ref), or by dx and dy pixels */
  drag(ref: string, toRef?: string, options?: Omit<ActionParams["drag"], "ref" | "to_ref">): Promise<Observation> {
    return this.act("drag", { ...options, ref, to_ref: toRef });
  }

  /** Press at the first point of the viewport, move through the others, and let go */
  dragAt(points: DragAtPoint[], options?: Omit<ActionParams["drag_at"], "points">): Promise<Observation> {
    return this.act("drag_at", { ...options, points });
  }

  /** Turn a checkbox, switch or radio button on or off */
  check(ref: string, checked: boolean, options?: Omit<ActionParams["check"], "ref" | "checked">): Promise<Observation> {
    return this.act("check", { ...options, ref, checked });
  }

  /** Set several fields in order: text, an option or options, or true or false. submit sends their form */
  fill(fields: FillField[], options?: Omit<ActionParams["fill"], "fields">): Promise<Observation> {
    return this.act("fill", { ...options, fields });
  }

  /** Print the page to a PDF, which is listed in downloads */
  pdf(options?: ActionParams["pdf"]): Promise<Observation> {
    return this.act("pdf", { ...options });
  }
}
