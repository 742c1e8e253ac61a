import { attribute, closest, findAll, isConnected, matches, tagOf } from "../dom.ts";
import { Refusal, reportError } from "../errors.ts";
import { roleOf } from "../read/roles.ts";
import { isOffered } from "../read/states.ts";
import { yieldToPage } from "../settle.ts";
import { chooseFrom } from "./choose.ts";
import { announceChange, insertAtOnce, selectContent } from "./keystrokes.ts";
import { DRAWN_LIST, labelOf, matchOption, OPTION, ownedOptions, requireOptions } from "./options.ts";
import { beginOn, describe, reach, requireEnabled, requireWritable } from "./reach.ts";

export function choiceLabels(list: Element, values: readonly string[]): string[] {
  const options =
    list instanceof HTMLSelectElement ? [...list.options] : findAll(list, OPTION).concat(ownedOptions(list));
  return values.map((wanted) => {
    const option = matchOption(options, wanted);
    return option ? labelOf(option) : wanted;
  });
}

async function selectNative(list: HTMLSelectElement, values: readonly string[]): Promise<void> {
  if (!list.multiple && values.length !== 1) throw new Refusal(`The ${describe(list)} takes exactly one value.`);
  const offered = [...list.options].filter((option) => option.selected || isOffered(option));
  const chosen = requireOptions(list, offered, values) as HTMLOptionElement[];
  list.focus({ preventScroll: true });
  const before = [...list.selectedOptions];
  for (const option of list.options) option.selected = chosen.includes(option);
  announceChange(list);
  await yieldToPage();
  // A menu of commands goes back to its prompt once it has acted; any other list that goes back has refused.
  const isReverted =
    chosen.some((option) => isConnected(option) && !option.selected) && before.every(({ selected }) => selected);
  if (!isReverted) return;
  if (before.some(({ value }) => value !== ""))
    throw new Refusal(`The page put the ${describe(list)} back to its earlier choice.`);
  reportError("no_effect", `The ${describe(list)} went back to its prompt. Check whether the page took the choice.`);
}

export async function select({ id, values }: { id: number; values: string[] }): Promise<void> {
  const list = beginOn(id);
  requireEnabled(list);
  reach(list);
  if (list instanceof HTMLSelectElement) return selectNative(list, values);
  if (list instanceof HTMLInputElement && list.list) {
    requireWritable(list);
    const [option] = requireOptions(list, [...list.list.options], values.slice(0, 1));
    list.focus({ preventScroll: true });
    selectContent(list);
    return void insertAtOnce(list, (option as HTMLOptionElement).value);
  }
  // Finding out by clicking would set off an ordinary button.
  const opensList =
    /^(combobox|listbox|radiogroup|menu)$/.test(roleOf(list, tagOf(list)) ?? "") ||
    (attribute(list, "aria-haspopup") ?? attribute(list, "aria-autocomplete") ?? "false") !== "false";
  const owner =
    (matches(list, '[role="listbox"],[aria-controls]') ? undefined : closest(list, '[role="combobox"]')) ??
    (opensList ? list : closest(list, DRAWN_LIST));
  if (!owner) throw new Refusal(`The ${describe(list)} is not a list of options. Click it instead.`);
  return chooseFrom(owner, values);
}
