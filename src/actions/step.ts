// A step is a declared action and its elements. Wherever the action takes a ref, a step may name a target instead.
import type { Loop, LoopItem } from "../element/loop-items.ts";
import type { RunTarget } from "../protocol/script.ts";

/** An element by role, name and row; by an encodedId, with the name that it had; or as a loop's current match. */
export type WantedElement =
  | (RunTarget & { inLoop?: { loop: Loop; item: LoopItem }; knownBy?: readonly string[] })
  | { encodedId: string; name?: string; description?: string }
  | { loopItem: LoopItem };

export type Step<Element = WantedElement> = { type: string; target?: Element } & Record<string, unknown>;

const TARGET_FIELD = /^(\w+_)?target$/;

/** A copy in which `change` has replaced each target, as the field and value that it returns. Lists are gone through. */
export function mapTargets<Element>(
  holder: object,
  change: (element: Element, field: string) => [field: string, value: unknown],
): Step<never> {
  const inList = (item: unknown): unknown =>
    typeof item === "object" && item !== null && !Array.isArray(item) ? mapTargets(item, change) : item;
  const fields = Object.entries(holder).flatMap(([field, value]) => {
    if (!TARGET_FIELD.test(field)) return [[field, Array.isArray(value) ? value.map(inList) : value]];
    return value === undefined ? [] : [change(value, field)];
  });
  return Object.fromEntries(fields);
}

export function targetsOf<Element>(step: Step<Element>): Element[] {
  const targets: Element[] = [];
  mapTargets<Element>(step, (element, field) => [field, targets.push(element)]);
  return targets;
}

/** `target` becomes `ref`, `to_target` becomes `to_ref`, and so on. */
export function withRefs<Element>(step: Step<Element>, refOf: (element: Element) => string): Step<never> {
  return mapTargets<Element>(step, (element, field) => [field.replace(/target$/, "ref"), refOf(element)]);
}
