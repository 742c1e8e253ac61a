// What a job costs beside Playwright: a model's tokens and calls over MCP, and the time of a replay.
import fs from "node:fs";
import path from "node:path";
import { writePeerBrowser } from "../../speed/bench.ts";
import { geometricMean, timed } from "../../speed/measure.ts";
import { count, ms, printTable, ratio } from "../../speed/report.ts";
import type { Service } from "../../support/service.ts";
import { workFolder } from "../hosting.ts";
import { type Application, type Job, type RunningApplication, withValues } from "../job.ts";
import { judge } from "../judge.ts";
import type { Customer } from "../ways.ts";
import { type Bill, throughPeer, throughTiller } from "./mcp-agents.ts";
import { runScript } from "./playwright-script.ts";
import { suitsPeer, withPassword } from "./selectors.ts";

type Pair<Value> = [tiller: Value, peer: Value];

export class Costs {
  readonly #bills: Pair<Bill>[] = [];
  readonly #times: Pair<number>[] = [];

  async measure(application: Application, jobs: Job[], site: RunningApplication, service: Service, customer: Customer) {
    const folder = workFolder();
    const [browser, state] = [writePeerBrowser(folder), path.join(folder, "login.json")];
    const { signIn } = application;
    await runScript(
      browser,
      site.origin + signIn.start,
      withPassword(withValues(signIn.steps, signIn.values[0])),
      state,
      true,
    );
    for (const job of jobs.filter(suitsPeer)) {
      const [url, steps] = [site.origin + job.start, withValues(job.steps, job.values[1])];
      /** Nothing counts unless the application then holds what it should. */
      const ifRight = async <Value>(way: string, work: () => Promise<Value>): Promise<Value | undefined> => {
        await site.reset();
        const before = await site.facts();
        const value = await work().catch((error: Error) => void console.log(`        ${error.message.split("\n")[0]}`));
        const report = { steps, files: [], inferenceCalls: 0, log: "" };
        const isRight = value !== undefined && judge(job, 1, report, before, await site.facts()).verdict === "right";
        console.log(`${application.name}/${job.name} ${way}: ${isRight ? JSON.stringify(value) : "not done"}`);
        return isRight ? value : undefined;
      };
      const time = async (work: () => Promise<unknown>): Promise<number> => Math.round((await timed(work)).ms);

      const peerBill = await ifRight("Playwright MCP", () => throughPeer(browser, folder, state, url, steps));
      const options = { url, profile: customer.profile };
      const bill =
        peerBill && (await ifRight("Tiller MCP", () => throughTiller(service, options, job.risks ?? [], steps)));
      if (bill && peerBill) this.#bills.push([bill, peerBill]);

      await site.reset();
      const recording = await (await customer.stepByStep(job, job.values[0])).record();
      const peerMs = await ifRight("Playwright script", () => time(() => runScript(browser, url, steps, state)));
      const ownMs = peerMs && (await ifRight("replay", () => time(() => customer.replay(recording, job.values[1]))));
      if (ownMs && peerMs) this.#times.push([ownMs, peerMs]);
    }
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  print(): void {
    const row = (title: string, pick: (bill: Bill) => number): string[] => {
      const [own = 0, peer = 0] = [0, 1].map((side) =>
        this.#bills.reduce((sum, pair) => sum + pick(pair[side] as Bill), 0),
      );
      return [title, count(own), count(peer), ratio(own / peer)];
    };
    printTable(
      [`Over MCP, ${this.#bills.length} jobs`, "Tiller", "Playwright MCP", "Ratio"],
      [
        row("Tokens read", ({ listTokens, answerTokens }) => listTokens + answerTokens),
        row("Of those, the tool list", ({ listTokens }) => listTokens),
        row("Of those, answers", ({ answerTokens }) => answerTokens),
        row("Calls", ({ calls }) => calls),
      ],
    );
    const [own = 0, peer = 0] = [0, 1].map((side) => geometricMean(this.#times.map((pair) => pair[side] as number)));
    printTable(
      [`With no model, ${this.#times.length} jobs`, "Tiller's replay", "Playwright script", "Ratio"],
      [["Geometric mean, launch included", ms(own), ms(peer), ratio(own / peer)]],
    );
  }
}
