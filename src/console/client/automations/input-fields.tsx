import type { AutomationInput } from "../../../protocol/automations.ts";
import { type Entries, Field, Lines } from "../parts/controls.tsx";

type Variables = Record<string, unknown>;

/** A name may reach inside a value, as `order.id` and `lines[0]` do. */
function savedValue(variables: Variables, name: string): unknown {
  const inside = (value: unknown, key: string): unknown => (value as Variables | undefined)?.[key];
  return (
    variables[name] ??
    name
      .split(/[.[\]]+/)
      .filter(Boolean)
      .reduce(inside, variables)
  );
}

const asText = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

function asEntry(line: string): unknown {
  try {
    return line.startsWith("{") ? JSON.parse(line) : line;
  } catch {
    return line;
  }
}

export function InputFields({ inputs, saved = {} }: { inputs: AutomationInput[]; saved?: Variables }) {
  return (
    <>
      {inputs.map(({ name, type, required }) => {
        const value = savedValue(saved, name);
        const field = { label: name, name: `input:${name}`, required };
        return type === "list" ? (
          <Lines
            key={name}
            {...field}
            hint="One entry on each line."
            defaultValue={[value].flat().map(asText).join("\n")}
          />
        ) : (
          <Field key={name} {...field} defaultValue={asText(value)} />
        );
      })}
    </>
  );
}

/** A field that was emptied gives an empty value, and not the saved one, since that is what the form shows. */
export function variablesIn(inputs: AutomationInput[], { text }: Entries): Variables {
  const values = inputs.map(({ name, type }) => {
    const value = text(`input:${name}`) ?? "";
    return [
      name,
      type === "list"
        ? value
            .split(/\s*\n\s*/)
            .filter(Boolean)
            .map(asEntry)
        : value,
    ];
  });
  return Object.fromEntries(values);
}

export const startingVariables = (inputs: AutomationInput[], saved: Variables = {}): Variables =>
  Object.fromEntries(inputs.map(({ name, type }) => [name, savedValue(saved, name) ?? (type === "list" ? [] : "")]));
