// Which control of a page a clause speaks of, and whether the page already is as the clause asks.
import { type Control, isUsable, type PageControls } from "../element/controls.ts";
import { hasState, type Line } from "../protocol/tree.ts";
import { hasWords, wordsOf } from "../text/words.ts";
import { type Clause, NEGATIONS, OFF_STATES, ON_STATES, stateAskedBy, tellingWords } from "./clauses.ts";
import type { Instruction } from "./instruction.ts";

const TOGGLE = /^(checkbox|switch|radio|menuitemcheckbox|menuitemradio)$/;
const FIELD = /^(textbox|searchbox|combobox|spinbutton|listbox|slider)$/;
const REVERSING_NAME = /^(hide|mute|block|pause|stop|opt|un\p{L}+)$/u;

export const isToggle = ({ role }: Pick<Line, "role">): boolean => TOGGLE.test(role);
export const isField = ({ role }: Pick<Line, "role">): boolean => FIELD.test(role);
export const isOn = ({ line }: Control): boolean => hasState(line, "checked") || hasState(line, "pressed");

export const within = (words: readonly string[], pool: readonly string[]): boolean =>
  words.every((word) => pool.includes(word));
export const overlap = (words: readonly string[], pool: readonly string[]): boolean =>
  words.some((word) => pool.includes(word));

/** The words of the control, and of its row. Outside a row, the words beside it may be another control's label. */
export function ownWords({ name, subject, isItem }: Control): string[] {
  return tellingWords([name, ...(isItem || !name ? subject : [])].join(" "));
}

const wordsInReach = (control: Control): string[] => [...ownWords(control), ...tellingWords(control.outline.join(" "))];

export function isNamedIn({ topic }: Clause, { name }: Control): boolean {
  const words = tellingWords(name);
  return words.length > 0 && within(words, topic);
}

/** The one control of these that the clause's whole topic describes. */
function describedBy(clause: Clause, controls: readonly Control[]): Control | undefined {
  const { topic } = clause;
  const fitting = controls.filter((each) => overlap(topic, ownWords(each)) && within(topic, wordsInReach(each)));
  const [only, rival] = fitting.length > 1 ? fitting.filter((each) => isNamedIn(clause, each)) : fitting;
  return rival ? undefined : only;
}

/** The box or switch that the clause turns on or off. "Turn on sound" says nothing plain of a box named "Mute sound". */
export function toggleFor(clause: Clause, page: PageControls): Control | undefined {
  if (clause.turnsOn === undefined || clause.isNegated) return undefined;
  const toggles = page.all.filter((each) => isToggle(each) || hasState(each.line, "pressed"));
  const toggle = describedBy(clause, toggles);
  const isReversed = tellingWords(toggle?.name ?? "").some(
    (word) =>
      !clause.topic.includes(word) &&
      (NEGATIONS.has(word) || REVERSING_NAME.test(word) || stateAskedBy(word) === false),
  );
  return isReversed ? undefined : toggle;
}

/** The state that the instruction asks of this control, if it plainly asks for one. */
export function stateWantedOf(control: Control, page: PageControls, instruction: Instruction): boolean | undefined {
  if (instruction.isConditional) return undefined;
  const states = new Set(
    instruction.clauses.flatMap((each) => (toggleFor(each, page) === control ? each.turnsOn : [])),
  );
  return states.size === 1 ? [...states][0] : undefined;
}

/** The fields that the clause names and gives a value for. */
export function fieldsFor(clause: Clause, page: PageControls): Control[] {
  if (clause.isNegated || clause.clicks || !(clause.enters || clause.givesValue)) return [];
  return page.all.filter((each) => {
    if (!isField(each) || !isUsable(each) || hasState(each.line, "readonly") || !isNamedIn(clause, each)) return false;
    return !within(clause.topic, tellingWords(each.name));
  });
}

/** Whether the clause gives what the field holds. A variable's value counts only to the letter. */
export function statesValue(
  { template }: Clause,
  { line: { value = "" } }: Control,
  instruction: Instruction,
): boolean {
  return value.trim() !== "" && hasWords(template, instruction.toTemplate(value));
}

function holdsWholeValue(clause: Clause, field: Control, instruction: Instruction): boolean {
  const held = tellingWords(field.line.value ?? "");
  return statesValue(clause, field, instruction) && within(clause.topic, [...held, ...tellingWords(field.name)]);
}

/** "Following" and "Unfollow" show that "follow" is done, and "Turn off alerts" that they are on. */
function saysDone({ verb, turnsOn }: Clause, text: string, isControl: boolean): boolean {
  const words = wordsOf(text);
  if (words.some((word) => NEGATIONS.has(word)) || text.includes("?")) return false;
  if (turnsOn !== undefined && isControl) return stateAskedBy(text) === !turnsOn;
  if (turnsOn !== undefined) return (turnsOn ? ON_STATES : OFF_STATES).has(words.at(-1) ?? "");
  const stem = verb.replace(/e$/, "");
  const forms = [`${stem}ed`, `${stem}${stem.at(-1)}ed`, ...(isControl ? [`un${verb}`, `${stem}ing`] : [])];
  return overlap(isControl ? words.slice(0, 1) : words, forms);
}

function isShown(clause: Clause, page: PageControls, instruction: Instruction): boolean {
  const toggle = toggleFor(clause, page);
  if (toggle) return isOn(toggle) === clause.turnsOn && !hasState(toggle.line, "mixed");
  if (page.all.some((each) => isField(each) && holdsWholeValue(clause, each, instruction))) return true;
  if (clause.clicks) return false;
  const thing = { ...clause, topic: clause.topic.filter((word) => word !== clause.verb) };
  const opened = page.all.filter(({ line }) => ["selected", "current", "expanded"].some((is) => hasState(line, is)));
  if (/^(open|show|go|expand|select|switch)$/.test(clause.verb) && describedBy(thing, opened)) return true;
  const isAbout = (words: string[]): boolean => within(thing.topic, words);
  const offered = page.all.filter(
    (each) => isAbout(wordsInReach(each)) || isAbout(tellingWords(each.subject.join(" "))),
  );
  if (
    offered.some(
      (each) => isUsable(each) && tellingWords(each.name)[0] === clause.verb && !saysDone(clause, each.name, true),
    )
  )
    return false;
  return (
    offered.some(({ name }) => saysDone(clause, name, true)) ||
    page.lines.some(({ target, name, cells = [] }) => {
      const text = [name, ...cells].join(" ");
      return !target && thing.topic.length > 0 && isAbout(tellingWords(text)) && saysDone(clause, text, false);
    })
  );
}

/** Whether the page itself shows that all the instruction asks for is so. */
export function holdsAlready(instruction: Instruction, page: PageControls): boolean {
  const asked = instruction.clauses.filter(({ isNegated }) => !isNegated);
  return asked.length > 0 && asked.every((clause) => isShown(clause, page, instruction));
}
