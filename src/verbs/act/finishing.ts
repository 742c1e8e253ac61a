// Whether an act is finished: by what its steps did, and by how its plan ended when it first succeeded.
import type { Instruction } from "../../agent/instruction.ts";
import { type Deed, Progress } from "../../agent/progress.ts";
import { type Control, type PageControls, pageKey } from "../../element/controls.ts";
import { cutText, quote } from "../../protocol/tree.ts";
import type { Finder, Found } from "../../session/finder.ts";
import { Aftermath, type Ending, type LastStep } from "./ending.ts";

const LATE_ENDING_MS = 1500;

const placeOf = ({ url }: PageControls, { role, name, inDialog, outline }: Control): string =>
  JSON.stringify([pageKey(url), role, name, inDialog, outline[0]]);

export class Finishing {
  readonly progress: Progress;
  /** Of the saved plan that is being followed. */
  expected: Ending | undefined;
  /** How this act ended, for the plan that is saved from it. */
  ending: Ending | undefined;
  /** Why the act does not count as finished, as of its last check. */
  objection: string | undefined;
  /** The page on which the saved plan's last step failed to bring its ending. */
  #missedOn: PageControls | undefined;
  readonly #instruction: Instruction;
  readonly #finder: Finder;
  #page: PageControls | undefined;
  #last: LastStep | undefined;

  constructor(instruction: Instruction, finder: Finder) {
    this.#instruction = instruction;
    this.#finder = finder;
    this.progress = new Progress(instruction);
  }

  get hasMissedEnding(): boolean {
    return this.#missedOn !== undefined;
  }

  notePage(page: PageControls): void {
    this.#page = page;
    this.progress.notePage(page);
  }

  noteStep(deed: Deed, found: Found | undefined, messages: string[]): void {
    const page = found?.page ?? this.#page;
    this.#page = page;
    this.progress.noteDeed(deed, page);
    if (deed.type === "wait" || deed.type === "scroll") return;
    const setsOff = deed.type === "click" || deed.type === "press";
    this.#last = setsOff && page ? { page, control: found?.control, messages, planned: this.#missedOn } : undefined;
  }

  /** After an objection a model tends to send the form again, which the site may have taken the first time. */
  wouldRepeat({ page, control }: Found): boolean {
    const last = this.#last;
    return Boolean(this.objection && last?.control && placeOf(last.page, last.control) === placeOf(page, control));
  }

  /** For a replay, which reads the page again only if its plan has an ending. */
  async checkEnding(evidence = ""): Promise<string | undefined> {
    const [expected, last] = [this.expected, this.#last];
    this.objection = undefined;
    if (!expected || !last) return undefined;
    const aftermath = await this.#finder.poll(this.hasMissedEnding ? 0 : LATE_ENDING_MS, (page, isFresh) => {
      const result = new Aftermath(this.#instruction, last, page);
      return { result, isFinal: isFresh && result.meets(expected) };
    });
    if (aftermath.meets(expected) || (this.hasMissedEnding && aftermath.hasBrought(evidence))) return undefined;
    this.#missedOn ??= last.page;
    const instead = aftermath.gist
      ? `The page says ${quote(cutText(aftermath.gist, 200))}.`
      : "Nothing new is on the page.";
    this.objection = `The saved plan did not end as it did when it was made. ${instead}`;
    return this.objection;
  }

  /** For a model's word that it is finished. `evidence` is its quotation from the page. */
  async check(evidence?: string): Promise<string | undefined> {
    if (await this.checkEnding(evidence)) return this.objection;
    const page = await this.#finder.freshPage();
    this.ending = this.#last && new Aftermath(this.#instruction, this.#last, page).toEnding();
    this.objection = this.progress.objection(page);
    return this.objection;
  }
}
