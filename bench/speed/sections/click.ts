// A click and the next observation, on a small and quiet page.
import { setTimeout as sleep } from "node:timers/promises";
import type { Bench } from "../bench.ts";
import { interleave, medianMs, timed } from "../measure.ts";
import { COUNTER } from "../pages.ts";
import { atMost, type Goal, ms, printTable, ratio } from "../report.ts";
import { refOf } from "../tools/tool.ts";

const CASES = [
  { title: "Result at once", button: "Add now", rounds: 21, restMs: 30 },
  { title: "Result from a 300 ms timer", button: "Add by timer", rounds: 3, restMs: 400 },
  { title: "Result from a 300 ms fetch", button: "Add by fetch", rounds: 3, restMs: 400 },
];

export async function click(bench: Bench): Promise<Goal[]> {
  const tools = await bench.tools();
  const results: { ms: number; seen: number; rounds: number }[][] = [];
  for (const { button, rounds, restMs } of CASES) {
    const views = await Array.fromAsync(tools, async (tool) => {
      return { tool, ref: refOf(await tool.goto(bench.site.urlOf(COUNTER)), button), clicks: 0 };
    });
    const samples = await interleave(views, rounds, async (view) => {
      const { ms, value } = await timed(() => view.tool.click(view.ref));
      await sleep(restMs);
      return { ms, sawResult: value.includes(`Count is ${++view.clicks}.`) };
    });
    results.push(
      samples.map((all) => ({ ms: medianMs(all), seen: all.filter((one) => one.sawResult).length, rounds })),
    );
  }
  printTable(
    ["Click and observe", ...tools.map(({ name }) => name)],
    CASES.map(({ title }, index) => [
      title,
      ...(results[index] ?? []).map((result) => `${ms(result.ms)}, seen ${result.seen} of ${result.rounds}`),
    ]),
  );
  const [tiller, playwright] = results[0] ?? [];
  const missed = results.reduce((sum, [own]) => sum + Number(own?.rounds) - Number(own?.seen), 0);
  return [
    atMost(
      "Click and observe through the SDK, against playwright-core",
      Number(tiller?.ms) / Number(playwright?.ms),
      0.25,
      ratio,
    ),
    atMost("Results missed, at once or after 300 ms", missed, 0, String),
  ];
}
