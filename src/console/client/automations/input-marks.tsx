// The values of a recording that could differ from run to run, for the person to mark as inputs.
import type { RunTarget, ScriptItem } from "../../../protocol/script.ts";
import { toName } from "../format.ts";
import { Toggle } from "../parts/controls.tsx";
import { allItems } from "./script-items.ts";

export interface Candidate {
  /** The field that took it, or the kind of thing that it chose. */
  label: string;
  value: string;
}

/** By a candidate's key, the name of its input. */
export type Marks = Record<string, string>;

const CHOSEN_BY_NAME: Record<string, string | undefined> = { link: "Link", option: "Option", radio: "Option" };

const keyOf = ({ label, value }: Candidate): string => JSON.stringify([label, value]);

const labelOf = (name: string | undefined): string | undefined => name?.replace(/[\s:*]+$/, "");

/** An option is called after the `list` that was last opened. */
function candidatesIn(holder: Record<string, unknown>, list?: string): Candidate[] {
  const { role = "", name, row } = (holder.target ?? {}) as RunTarget;
  const given = [holder.text, holder.value, holder.values, holder.file_ids]
    .flat()
    .map((value) => ({ label: labelOf(name) || "Text", value }));
  const kind = holder.type === "click" && ((role === "option" && labelOf(list)) || CHOSEN_BY_NAME[role]);
  const chosen = row
    ? [row].flat().map((value) => ({ label: "Row", value }))
    : kind
      ? [{ label: kind, value: name }]
      : [];
  const inFields = ((holder.fields ?? []) as Record<string, unknown>[]).flatMap((field) => candidatesIn(field));
  const isPlain = (each: { value: unknown }): each is Candidate =>
    typeof each.value === "string" && each.value.trim() !== "" && !each.value.includes("{{");
  return [...[...given, ...chosen].filter(isPlain), ...inFields];
}

export function candidatesOf(script: ScriptItem[] | undefined): Candidate[] {
  let list: string | undefined;
  const all = allItems(script).flatMap(({ action, target }) => {
    if (target?.role === "combobox") list = target.name;
    return action ? candidatesIn({ target, ...action }, list) : [];
  });
  return [...new Map(all.map((candidate) => [keyOf(candidate), candidate])).values()];
}

/** The example's values by input. Throws if two values have one name. */
export function inputsOf(candidates: Candidate[], marks: Marks): Record<string, string> {
  const inputs = new Map<string, string>();
  for (const candidate of candidates) {
    const mark = marks[keyOf(candidate)];
    if (mark === undefined) continue;
    const name = mark.trim().replace(/\s+/g, "_") || toName(candidate.label);
    if ((inputs.get(name) ?? candidate.value) !== candidate.value)
      throw new Error(`Two inputs are named ${name}. Rename one.`);
    inputs.set(name, candidate.value);
  }
  return Object.fromEntries(inputs);
}

interface MarksProps {
  candidates: Candidate[];
  marks: Marks;
  onChange(marks: Marks): void;
}

export function InputMarks({ candidates, marks, onChange }: MarksProps) {
  if (candidates.length === 0) return null;
  return (
    <fieldset class="stack">
      <legend>Which values change from run to run?</legend>
      {candidates.map((candidate) => {
        const key = keyOf(candidate);
        const { [key]: name, ...others } = marks;
        const mark = (named: string): void => onChange({ ...others, [key]: named });
        return (
          <div key={key} class="row mark">
            <Toggle
              label={`${candidate.label}: ${candidate.value}`}
              checked={name !== undefined}
              onChange={(isOn) => (isOn ? mark(toName(candidate.label, Object.values(others))) : onChange(others))}
            />
            {name !== undefined && (
              <input
                aria-label={`Input name for ${candidate.value}`}
                autocapitalize="off"
                value={name}
                onInput={({ currentTarget }) => mark(currentTarget.value)}
              />
            )}
          </div>
        );
      })}
    </fieldset>
  );
}
