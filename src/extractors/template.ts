// Whether a page is of the template that the examples share.
import { labelKey, looksLikeLabel, runNear } from "./page/labels.ts";
import { lineage, type Page, type PageNode, type Place } from "./page/page.ts";

/** Each sort of sign survives another kind of change to a site, so each has an equal say. */
type Signs = Record<"marks" | "nesting" | "labels", string[]>;

export interface Template {
  whole: Signs;
  /** Around the fields. Other templates of one site share its header and footer, but not this. */
  core: Signs;
}

/** An example's page, and where its values stand. */
interface Filled {
  page: Page;
  places: readonly Place[];
}

/** The resemblance of a page of the same template. */
export const LEAST = { whole: 0.35, core: 0.55 };
const MOST_SIGNS = 150;

const nesting = ({ tag, parent }: PageNode): string => `${parent?.parent?.tag} ${parent?.tag} ${tag}`;

function signsOf(page: Page, nodes: readonly PageNode[], runs: readonly Place[]): Signs {
  return {
    marks: nodes.flatMap(({ tag, marks }) => marks.map((mark) => tag + mark)),
    nesting: nodes.filter(({ parent }) => parent?.parent).map(nesting),
    labels: runs.flatMap((run) => (looksLikeLabel(page, run) && labelKey(page, run)) || []),
  };
}

const visibleNodes = (page: Page): PageNode[] => page.nodes.filter(({ isData }) => !isData);

/** Those that most of the examples have, thinned evenly. */
function shared(examples: readonly Signs[]): Signs {
  const common = (sort: keyof Signs): string[] => {
    const counts = Map.groupBy(
      examples.flatMap((signs) => [...new Set(signs[sort])]),
      (sign) => sign,
    );
    const signs = [...counts].filter(([, { length }]) => length * 2 > examples.length).map(([sign]) => sign);
    return signs.filter((_, at) => at % Math.ceil(signs.length / MOST_SIGNS) === 0);
  };
  return { marks: common("marks"), nesting: common("nesting"), labels: common("labels") };
}

function learnTemplate(examples: readonly Filled[]): Template {
  const cores = examples.map(({ page, places }) => {
    const visible = places.filter(({ node }) => !node.isData);
    const nodes = new Set(visible.flatMap(({ node }) => [...lineage(node).take(5)]));
    return signsOf(
      page,
      [...nodes],
      visible.flatMap((place) => runNear(page, place, 1) ?? []),
    );
  });
  return {
    whole: shared(examples.map(({ page }) => signsOf(page, visibleNodes(page), page.runs))),
    core: shared(cores),
  };
}

/** From 0 to 1: how much of the template the page has, as a whole and around the fields. */
export function resemblance(template: Template, page: Page): Record<keyof Template, number> {
  const { marks, nesting } = signsOf(page, visibleNodes(page), []);
  const present = {
    marks: new Set(marks),
    nesting: new Set(nesting),
    labels: new Set(page.runs.map((run) => labelKey(page, run))),
  };
  const share = (signs: Signs, otherwise: number): number => {
    const sorts = (Object.keys(signs) as (keyof Signs)[]).filter((sort) => signs[sort].length > 0);
    const shares = sorts.map(
      (sort) => signs[sort].filter((sign) => present[sort].has(sign)).length / signs[sort].length,
    );
    return sorts.length > 0 ? shares.reduce((sum, each) => sum + each) / sorts.length : otherwise;
  };
  const whole = share(template.whole, 1);
  return { whole, core: share(template.core, whole) };
}

export function learnTemplates(examples: readonly Filled[]): Template[] {
  const fits = (template: Template, { page }: Filled): boolean => {
    const { whole, core } = resemblance(template, page);
    return whole >= LEAST.whole && core >= LEAST.core;
  };
  const layouts: Filled[][] = [];
  for (const example of examples) {
    const layout = layouts.find((others) => fits(learnTemplate(others), example));
    if (layout) layout.push(example);
    else layouts.push([example]);
  }
  return layouts.map(learnTemplate);
}
