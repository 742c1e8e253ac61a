// Turns the steps that were repeated for each entry of a list into one loop over it.
import type { ScriptItem } from "../../protocol/script.ts";

/** Undefined unless every entry had the same steps, one after another. */
export function rollList(items: ScriptItem[], list: string, length: number): ScriptItem[] | undefined {
  const texts = items.map((item) => JSON.stringify(item));
  const entry = (index: number): string => `{{${list}[${index}]`;
  const firstUse = (index: number): number =>
    texts.findIndex((text, at) => text.includes(entry(index)) && !items[at]?.expect);
  const [first, period] = [firstUse(0), firstUse(1) - firstUse(0)];
  if (first < 0 || period < 1) return undefined;
  const as = list.endsWith("s") && /^\p{L}{3,}$/u.test(list) ? list.slice(0, -1) : "item";
  const passAt = (start: number, index: number): string =>
    texts
      .slice(start + index * period, start + (index + 1) * period)
      .join()
      .replaceAll(entry(index), `{{${as}`);
  // A pass may begin before its first value, as with a click on "Add a line".
  for (let start = first; start > first - period && start >= 0; start--) {
    const pass = passAt(start, 0);
    const isRepeated = Array.from({ length }, (_, index) => passAt(start, index)).every((each) => each === pass);
    const namesList = (item: ScriptItem): boolean => JSON.stringify(item).includes(`{{${list}[`);
    const after = items.slice(start + length * period).filter((item) => !(item.expect && namesList(item)));
    const loop = { for_each: { items: `{{${list}}}`, as, steps: JSON.parse(`[${pass}]`) } };
    const rolled = [...items.slice(0, start), loop, ...after];
    if (isRepeated && !rolled.some(namesList)) return rolled;
  }
  return undefined;
}
