// Walking and changing a script.
import type { ScriptItem } from "../../../protocol/script.ts";

export const innerItems = (item: ScriptItem): ScriptItem[] => item.then ?? (item.repeat ?? item.for_each)?.steps ?? [];

export const allItems = (items: ScriptItem[] = []): ScriptItem[] =>
  items.flatMap((item) => [item, ...allItems(innerItems(item)), ...allItems(item.else)]);

export function withoutItems(script: ScriptItem[] | undefined, unwanted: readonly ScriptItem[]): ScriptItem[] {
  const sift = (_: string, value: unknown): unknown =>
    Array.isArray(value) ? value.filter((entry) => !unwanted.includes(entry)) : value;
  return JSON.parse(JSON.stringify(script ?? [], sift));
}

/** At a place such as `script[2].then[0]`. */
export function itemAt(script: ScriptItem[] | undefined, place: string): ScriptItem | undefined {
  const inside = (holder: unknown, key: string): unknown => (holder as Record<string, unknown> | undefined)?.[key];
  return place.match(/\w+/g)?.reduce(inside, { script }) as ScriptItem | undefined;
}
