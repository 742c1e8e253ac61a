import { type Bindings, isWithin, type Source, withBindings, withOutputs } from "../item-variables.ts";
import type { RunVariables } from "../records.ts";

/** Where in a script an item stands, as far as its variables go. */
export interface VariableScope {
  bindings: Bindings;
  /** The outputs that stand for their last entry, and not for their list. */
  latest: string[];
}

export function usesOutputs(names: readonly string[], bindings: Bindings): boolean {
  return [...names, ...bindings.map(({ list }) => list)].some((name) => isWithin(name, "outputs"));
}

/** Outputs are fetched inside the step that needs them, so that they stay out of the engine's storage. */
export class VariableLookup {
  readonly #variables: RunVariables;
  readonly #loadOutputs: () => Promise<Record<string, unknown>>;

  constructor(variables: RunVariables, loadOutputs: () => Promise<Record<string, unknown>>) {
    this.#variables = variables;
    this.#loadOutputs = loadOutputs;
  }

  async source(names: readonly string[], { bindings, latest }: VariableScope): Promise<Source> {
    const outputs = usesOutputs(names, bindings) ? await this.#loadOutputs() : {};
    for (const name of new Set(latest)) outputs[name] = (outputs[name] as unknown[] | undefined)?.at(-1);
    return withBindings(withOutputs(this.#variables, outputs), bindings);
  }
}
