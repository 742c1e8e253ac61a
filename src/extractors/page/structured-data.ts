import type { Outline } from "../../protocol/outline.ts";

export type DataItem = Record<string, unknown>;

const DEEPEST = 12;

export const isDataItem = (value: unknown): value is DataItem =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Sites leave line breaks in strings, commas before brackets and comment marks around the whole. */
function parse(script: string, isRepaired = false): unknown {
  try {
    return JSON.parse(script);
  } catch {
    const bare = script.replace(/\/\*\s*(<!\[CDATA\[|\]\]>)\s*\*\/|<!\[CDATA\[|\]\]>/g, "").replace(/\p{Cc}/gu, " ");
    const json = bare.slice(bare.search(/[[{]/), Math.max(bare.lastIndexOf("}"), bare.lastIndexOf("]")) + 1);
    return isRepaired ? undefined : parse(json.replace(/,(?= *[\]}])/g, ""), true);
  }
}

function pruned(value: unknown, levelsLeft: number): unknown {
  if (typeof value === "string") return value.replace(/\s+/g, " ").trim().toWellFormed() || undefined;
  if (typeof value !== "object") return value;
  if (value === null || levelsLeft === 0) return undefined;
  if (Array.isArray(value)) return value.flatMap((item) => pruned(item, levelsLeft - 1) ?? []);
  const entries = Object.entries(value).map(([key, child]) => [key, pruned(child, levelsLeft - 1)]);
  return Object.fromEntries(entries.filter(([key, child]) => key !== "@context" && child !== undefined));
}

/** The things that a page's JSON-LD and microdata describe. */
export function dataItems({ data }: Pick<Outline, "data">): DataItem[] {
  return data
    .flatMap((script) => pruned(parse(script), DEEPEST))
    .filter(isDataItem)
    .flatMap((item) => item["@graph"] ?? item)
    .filter(isDataItem);
}

export function typeOf(item: DataItem): string {
  const type = [item["@type"]].flat()[0];
  return typeof type === "string" ? (type.split("/").at(-1) ?? "") : "";
}
