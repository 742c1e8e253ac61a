// Steps of a goal's run that its model did not take: those of a replayed script, and those that a person approved.
import type { Step } from "../../actions/step.ts";
import type { Deed } from "../../agent/progress.ts";
import { type Control, pageKey, toControl } from "../../element/controls.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { JournalEntry } from "../../protocol/journal.ts";
import { cutText, quote } from "../../protocol/tree.ts";

/** A step that changed something on the site. A form that was sent by a key has no `name`. */
export interface DoneStep {
  page: string;
  name?: string;
  row?: string;
}

const enteredBy = ({ step }: JournalEntry): string =>
  [step.text, step.values, step.url, step.key].flat().filter(Boolean).join(" ");

export function deedOf(entry: JournalEntry): Deed {
  const { type, target, submit, checked } = entry.step;
  const control = target && { ...toControl({ depth: 0, role: target.role, name: target.name }), subject: target.cells };
  return { type, control, text: enteredBy(entry), submits: submit === true, checked: checked as boolean | undefined };
}

export function memoryOf(entry: JournalEntry): string {
  const { type, target } = entry.step;
  const what = [type, target && `${target.role} ${quote(target.name)}`, enteredBy(entry) && quote(enteredBy(entry))];
  const said = entry.aftermath?.messages.slice(-2).map(quote) ?? [];
  return cutText(
    [what.filter(Boolean).join(" "), entry.hasWritten ? "done and sent; never repeat it" : "done", ...said].join(" | "),
    500,
  );
}

export function doneBy({ step: { type, target }, url, hasWritten }: JournalEntry): DoneStep | [] {
  const clicked = type === "click" && { name: target?.name, row: target?.isItem ? target.cells[0] : undefined };
  return hasWritten ? { page: pageKey(url), ...clicked } : [];
}

/** On the page where something was sent, neither the same control nor another way of sending its form may be used. */
export function refuseRepeat(step: Step, control: Control | undefined, url: string, done: readonly DoneStep[]): void {
  const sendsByKey =
    step.submit === true || (step.type === "press" && !/^(tab|esc|arrow|page)/i.test(String(step.key)));
  const repeats = ({ page, name, row }: DoneStep): boolean => {
    const isSame = name === undefined ? control?.role === "button" : control?.name === name;
    const isInRow = row === undefined || control?.subject.some((text) => text.includes(row)) === true;
    return page === pageKey(url) && (sendsByKey || (step.type === "click" && isSame && isInRow));
  };
  if (!done.some(repeats)) return;
  const message = "The model chose a step that this run has taken already, with an effect. It was not taken again.";
  throw new TillerError("outcome_unknown", message, { effect: "none" });
}
