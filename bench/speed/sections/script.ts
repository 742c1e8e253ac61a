// A script of 20 steps, against the same 20 actions as direct calls.
import type { Bench } from "../bench.ts";
import { interleave, medianMs, requireText, timed } from "../measure.ts";
import { FORM } from "../pages.ts";
import { atMost, type Goal, ms, printTable, ratio } from "../report.ts";
import type { Tiller } from "../tools/tiller.ts";

const STEPS = 20;

/** Typing and clicking by turns, in a browser that is open already. */
export async function timeScript({ site }: Bench, tiller: Tiller, rounds: number): Promise<[number, number]> {
  const { browser, client } = tiller;
  await tiller.goto(site.urlOf(FORM));
  const { targets = [] } = await tiller.read();
  const [field = "", button = ""] = ["Name", "Continue"].map((name) => targets.find((each) => each.name === name)?.ref);
  const byScript = async (names: string[]): Promise<void> => {
    const script = names.flatMap((text) => [
      { action: { type: "type", text }, target: { role: "textbox", name: "Name" } },
      { action: { type: "click" }, target: { role: "button", name: "Continue" } },
    ]);
    await client.request("POST", "/v1/runs", { query: { wait: 60 }, body: { session_id: browser.id, script } });
  };
  const byCalls = async (names: string[]): Promise<void> => {
    for (const text of names) await browser.type(field, text).then(() => browser.click(button));
  };
  let people = 0;
  const samples = await interleave([byScript, byCalls], rounds, async (way) => {
    const names = Array.from({ length: STEPS / 2 }, () => `Ada ${++people}`);
    const sample = await timed(() => way(names));
    requireText(tiller.name, await tiller.observe(), `Sent ${names.at(-1)} of`);
    return sample;
  });
  return samples.map(medianMs) as [number, number];
}

export async function script(bench: Bench): Promise<Goal[]> {
  const [asScript, asCalls] = await timeScript(bench, await bench.tiller(), 9);
  printTable(
    [`${STEPS} steps`, "As a script", "As direct calls"],
    [["Type and click by turns", ms(asScript), ms(asCalls)]],
  );
  return [atMost(`A script of ${STEPS} steps, against the same direct calls`, asScript / asCalls, 1.3, ratio)];
}
