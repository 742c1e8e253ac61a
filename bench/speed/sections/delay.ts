// A stand-in for production: every CDP round trip and every storage write takes 20 ms longer.
import type { Bench } from "../bench.ts";
import { interleave, medianMs, requireText, timed } from "../measure.ts";
import { COUNTER } from "../pages.ts";
import { startRelay } from "../relay.ts";
import { type Goal, ms, printTable } from "../report.ts";
import { Tiller } from "../tools/tiller.ts";
import { refOf, type Tool } from "../tools/tool.ts";
import { observeChanged } from "./observe.ts";
import { timeScript } from "./script.ts";

const DELAY_MS = 20;
const SAMPLES = 7;

async function compare(bench: Bench, tools: Tool[]): Promise<string[][]> {
  const views = await Array.fromAsync(tools, async (tool) => {
    const url = bench.site.urlOf(COUNTER);
    return { tool, url, ref: refOf(await tool.goto(url), "Add now"), clicks: 0 };
  });
  const observing = await interleave(views, SAMPLES, ({ tool, url }) => observeChanged(bench, tool, url));
  const clicking = await interleave(views, SAMPLES, async (view) => {
    const sample = await timed(() => view.tool.click(view.ref));
    requireText(view.tool.name, sample.value, `Count is ${++view.clicks}.`);
    return sample;
  });
  return [
    ["Observe", ...observing.map(medianMs).map(ms)],
    ["Click and observe", ...clicking.map(medianMs).map(ms)],
  ];
}

export async function delay(bench: Bench): Promise<Goal[]> {
  const { service } = await bench.instrumented();
  const tiller = await Tiller.open(service);
  await using endings = new AsyncDisposableStack();
  endings.defer(() => tiller.close());
  endings.defer(() => service.call("POST", "/__faults/set", { latencyMs: 0, writeMs: 0 }));
  await service.call("POST", "/__faults/set", { latencyMs: DELAY_MS, writeMs: DELAY_MS });
  const tools: Tool[] = [tiller];
  for (const open of bench.peers) {
    const relay = endings.adopt(await startRelay(bench.launch, DELAY_MS), (started) => started.stop());
    tools.push(endings.adopt(await open({ ...bench.launch, endpoint: relay.endpoint }), (peer) => peer.close()));
  }
  printTable([`With ${DELAY_MS} ms of delay`, ...tools.map(({ name }) => name)], await compare(bench, tools));
  const times = await timeScript(bench, tiller, 3);
  printTable([`With ${DELAY_MS} ms of delay`, "As a script", "As direct calls"], [["20 steps", ...times.map(ms)]]);
  return [];
}
