// Whole-page observations: their time, their tokens, and the first one after a navigation.
import type { Bench } from "../bench.ts";
import { geometricMean, interleave, median, medianMs, requireText, timed, tokensOf } from "../measure.ts";
import type { Page } from "../pages.ts";
import { atMost, count, type Goal, ms, printTable, ratio } from "../report.ts";
import { CUTS } from "../token-floor.ts";
import type { Tool } from "../tools/tool.ts";

const NAVIGATIONS = 3;
const SAMPLES = 7;

type Figure = "firstMs" | "warmMs" | "againMs" | "tokens";
type Figures = Record<Figure, number> & { tree: string };

export async function observeChanged(
  { site }: Bench,
  tool: Pick<Tool, "name" | "observe">,
  url: string,
): Promise<{ ms: number; value: string }> {
  const sentence = await site.change(url);
  const sample = await timed(() => tool.observe());
  requireText(tool.name, sample.value, sentence);
  return sample;
}

async function measurePage(bench: Bench, tools: Tool[], page: Page): Promise<Figures[]> {
  const urls: string[] = [];
  const firsts = await interleave(tools, NAVIGATIONS, async (tool, index) => {
    const url = bench.site.urlOf(page);
    urls[index] = url;
    const { ms } = await timed(() => tool.goto(url));
    // The page's loading must be over before another tool is timed.
    await bench.site.change(url);
    return ms;
  });
  const warm = await interleave(tools, SAMPLES, async (tool, index) => {
    const sample = await observeChanged(bench, tool, urls[index] as string);
    // Only Tiller's is reported, and the peers take long over a large page.
    return { ...sample, again: index === 0 ? await timed(() => tool.observe()) : { ms: NaN } };
  });
  return warm.map((samples, index) => {
    const tree = samples.at(-1)?.value ?? "";
    return {
      firstMs: median(firsts[index] ?? []),
      warmMs: medianMs(samples),
      againMs: medianMs(samples.map(({ again }) => again)),
      tokens: tokensOf(tree),
      tree,
    };
  });
}

function printCuts(pages: Figures[][]): void {
  const rows = Object.entries(CUTS).map(([title, cut]) => {
    const ratios = pages.map(([own, peer]) => tokensOf(cut(own?.tree ?? "")) / Number(peer?.tokens));
    return [title, ratio(geometricMean(ratios))];
  });
  printTable(["Tiller's tree, cut down", "Tokens against playwright-core"], rows);
}

export async function observe(bench: Bench): Promise<Goal[]> {
  const tools = await bench.tools();
  const pages: Figures[][] = [];
  for (const page of bench.pages) pages.push(await measurePage(bench, tools, page));

  /** Gives Tiller's ratio. */
  const print = (title: string, key: Figure, format: (value: number) => string): number => {
    const values = pages.map((figures) => figures.map((figure) => figure[key]));
    const ratios = tools.map((_, tool) => geometricMean(values.map((row) => Number(row[tool]) / Number(row[1]))));
    printTable(
      [title, ...tools.map(({ name }) => name)],
      [
        ...bench.pages.map(({ name }, index) => [name, ...(values[index] ?? []).map(format)]),
        ["Geometric mean of ratios", ...ratios.map(ratio)],
      ],
    );
    return ratios[0] as number;
  };
  const goals = [
    atMost("Whole-page observe, against playwright-core", print("Warm observe", "warmMs", ms), 0.3, ratio),
    atMost("Tokens of the tree, against playwright-core", print("Tokens", "tokens", count), 0.56, ratio),
    atMost(
      "An observe of a page that has not changed, against the first",
      geometricMean(pages.map(([own]) => Number(own?.againMs) / Number(own?.warmMs))),
      0.2,
      ratio,
    ),
  ];
  printCuts(pages);
  print("Navigate and first observe", "firstMs", ms);
  return goals;
}
