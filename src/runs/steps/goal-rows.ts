// A goal's rows, taken from each page of a list before it is left, and checked against that page.
import type { Step } from "../../actions/step.ts";
import { pageKey } from "../../element/controls.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { ExtractAnswer, ExtractWarning } from "../../protocol/extract.ts";
import type { Observation } from "../../protocol/observation.ts";
import type { Reading } from "../../session/observation/lines.ts";
import { pointerTo } from "../../text/json-pointer.ts";
import { steady } from "../../text/ticking.ts";
import { digest } from "../../text/words.ts";
import { isBlank, isObject, own } from "../../verbs/extract/json.ts";
import { textsOf } from "../../verbs/extract/parts.ts";
import { spellAbsence } from "../../verbs/extract/reply.ts";
import type { Shape } from "../../verbs/extract/schema/shape.ts";
import type { CompiledSchema } from "../../verbs/extract/schema.ts";

const PAGER = /^\W*(next|older|newer|previous|weiter|suivant|siguiente|(page )?\d{1,4}$)|^[›»>→]+$/i;
const MORE = /\b(more|mehr|plus|más)\b/i;
const DEEPEST_LIST = 3;

export interface PageRows extends Pick<ExtractAnswer, "data" | "warnings" | "truncated"> {
  /** Recognises the page when it comes up again. */
  page: string;
  /** The next page is the same list further down, and may begin with this one's last rows. */
  isScrolled?: boolean;
}

export function hasList(shape: Shape, depth = 0): boolean {
  if (shape.types.has("array")) return !shape.isTuple;
  return depth < DEEPEST_LIST && shape.propertyNames.some((key) => hasList(shape.at(key), depth + 1));
}

type PageText = Pick<Reading, "url" | "lines">;

const textOf = ({ lines }: PageText): string[] => lines.map((line) => textsOf(line).join("\t"));

/** Ages tick between two visits. Amounts are what may tell one page of a list from the next. */
export function pageMark(reading: PageText): string {
  return digest(
    [reading.url, ...textOf(reading).map((text) => (/\bago\b/.test(text) ? steady(text) : text))].join("\n"),
  );
}

export function hasLostText(before: PageText, after: PageText): boolean {
  return !new Set(textOf(before)).isSubsetOf(new Set(textOf(after)));
}

/** How the step moves through a list, if it does. */
export function listMoveOf(step: Step, { url, pagination, targets = [] }: Observation): "turn" | "scroll" | undefined {
  if (step.type === "scroll") return "scroll";
  if (step.type === "navigate") {
    const withoutNumbers = (address: string): string => pageKey(address).replace(/(\/page)?\/\d+$/, "");
    const next = URL.parse(String(step.url), url)?.href ?? "";
    return withoutNumbers(next) === withoutNumbers(url) && /(page|p|offset|start|cursor|after)[=/]/i.test(next)
      ? "turn"
      : undefined;
  }
  const name = targets.find(({ ref }) => ref === step.ref)?.name ?? "";
  if (step.type !== "click") return undefined;
  if (MORE.test(name)) return "scroll";
  const isPager = Object.values(pagination ?? {})
    .flat()
    .includes(String(step.ref));
  // A bare number may be a record's link.
  return isPager || (PAGER.test(name) && !/^\d+$/.test(name)) ? "turn" : undefined;
}

interface Part {
  value: unknown;
  rows: PageRows;
}

const isAt = ({ path }: ExtractWarning, place: string): boolean => path === place || path.startsWith(`${place}/`);

/** How many of the items only repeat the end of the list so far. On separate pages, like rows are rows all the same. */
function repeatedCount(sofar: string[], items: string[], isScrolled = false): number {
  for (let count = Math.min(sofar.length, items.length); count > 0; count--) {
    const run = items.slice(0, count);
    if (run.every((item, at) => item === sofar[sofar.length - count + at]))
      return isScrolled || new Set(run).size > 1 ? count : 0;
  }
  return 0;
}

/** Lists are joined in the order of their pages. Any other value is the last that its own page bears out. */
export function joinPages(pages: readonly PageRows[], schema: CompiledSchema): Omit<PageRows, "page"> {
  const warnings: ExtractWarning[] = [];
  const doubtsAt = ({ rows }: Part, path: string): ExtractWarning[] =>
    rows.warnings?.filter((each) => isAt(each, path)) ?? [];

  const joinLists = (parts: Part[], shape: Shape, path: string): unknown[] => {
    const list: unknown[] = [];
    const texts: string[] = [];
    for (const [index, part] of parts.entries()) {
      const items = part.value as unknown[];
      const itemTexts = items.map((item) => JSON.stringify(item));
      const repeated = repeatedCount(texts, itemTexts, parts[index - 1]?.rows.isScrolled);
      const earlier = new Set(texts);
      warnings.push(...doubtsAt(part, path).filter((each) => each.path === path));
      for (const [at, item] of items.entries()) {
        const [from, text = ""] = [pointerTo(path, at), itemTexts[at]];
        const doubts = doubtsAt(part, from);
        const isKnown = earlier.has(text) && (doubts.length > 0 || shape.isUnique);
        if (at < repeated || isKnown || isBlank(item)) continue;
        if (list.length === shape.maxItems) {
          warnings.push({
            path,
            value: item,
            reason: "The pages gave more items than maxItems. This is the first one left out.",
          });
          return list;
        }
        const to = pointerTo(path, list.length);
        warnings.push(...doubts.map((each) => ({ ...each, path: to + each.path.slice(from.length) })));
        list.push(item);
        texts.push(text);
      }
    }
    return list;
  };

  const join = (all: Part[], shape: Shape, path: string): unknown => {
    const parts = all.filter(({ value }) => value !== undefined && value !== null);
    if (parts.length === 0) return null;
    if (!shape.isTuple && parts.every(({ value }) => Array.isArray(value))) return joinLists(parts, shape, path);
    if (parts.every(({ value }) => isObject(value))) {
      const keys = new Set([...parts.flatMap(({ value }) => Object.keys(value as object)), ...shape.required]);
      const under = (key: string): Part[] =>
        parts.map(({ value, rows }) => ({ rows, value: own(value as Record<string, unknown>, key) }));
      return Object.fromEntries([...keys].map((key) => [key, join(under(key), shape.at(key), pointerTo(path, key))]));
    }
    const best =
      parts.findLast((part) => !isBlank(part.value) && doubtsAt(part, path).length === 0) ?? (parts.at(-1) as Part);
    warnings.push(...doubtsAt(best, path));
    return best.value;
  };

  const distinct = [...new Map(pages.map((rows) => [rows.page, rows])).values()];
  const joined = join(
    distinct.map((rows) => ({ rows, value: rows.data })),
    schema.shape,
    "",
  );
  const data = spellAbsence(joined, schema.shape);
  const [problem] = schema.problems(data);
  if (problem)
    throw new TillerError(
      "inference_failed",
      `What the pages hold does not satisfy the schema (${problem}). Relax it.`,
    );
  return {
    data,
    warnings: warnings.length > 0 ? warnings : undefined,
    truncated: pages.some(({ truncated }) => truncated),
  };
}
