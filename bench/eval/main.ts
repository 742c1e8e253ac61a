// Scores act and extract against the configured model: `npm run eval [-- part of a task's name …]`.
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { ExtractAnswer } from "../../src/protocol/extract.ts";
import type { Provenance } from "../../src/protocol/provenance.ts";
import type { ActAnswer } from "../../src/protocol/verbs.ts";
import { mapStrings } from "../../src/verbs/extract/json.ts";
import { startService } from "../support/service.ts";
import { ACT_TASKS, type ActTask } from "./act-tasks.ts";
import { EXTRACT_TASKS, type ExtractTask } from "./extract-tasks.ts";
import { HELD_OUT_TASKS } from "./held-out-tasks.ts";
import { startSite } from "./site.ts";

const TIMEOUT_MS = 180_000;

interface Result {
  passed: boolean;
  /** It failed, and the answer gave no sign of that: `ok: true`, or data with no warning. */
  silent?: boolean;
  /** It passed again on a fresh page, from the plan cache. */
  replayed?: boolean;
  provenance?: Provenance;
  detail: unknown;
}

if (!process.env.MODEL_BASE_URL?.trim()) {
  console.error("The evaluation needs a model. Set MODEL_BASE_URL and MODEL_NAME to an OpenAI-compatible endpoint.");
  process.exit(1);
}

const filters = process.argv.slice(2);
const tasks = [
  ...ACT_TASKS.map((task) => ({ name: `act/${task.name}`, run: () => scoreAct(task) })),
  ...EXTRACT_TASKS.map((task) => ({ name: `extract/${task.name}`, run: () => scoreExtract(task) })),
  ...HELD_OUT_TASKS.map((task) => ({ name: `held-out/${task.name}`, run: () => scoreAct(task) })),
].filter(({ name }) => filters.length === 0 || filters.some((filter) => name.includes(filter)));
if (tasks.length === 0) {
  console.error(`No task's name contains ${filters.join(" or ")}.`);
  process.exit(1);
}

const site = await startSite();
const service = await startService();
let sessionPath = "";

async function show({ name, html }: ActTask | ExtractTask): Promise<void> {
  const step = { encodedId: null, action: "navigate", role: "none", description: name, value: site.show(name, html) };
  const answer = await service.call<ActAnswer>("POST", `${sessionPath}/act`, { steps: [step] });
  if (!answer.ok) throw new Error(`The page did not open: ${JSON.stringify(answer.steps)}`);
}

async function attemptAct(task: ActTask): Promise<Result> {
  await show(task);
  const body = { instruction: task.instruction, variables: task.variables, timeoutMs: TIMEOUT_MS };
  const { status, body: answer } = await service.request<ActAnswer>("POST", `${sessionPath}/act`, body);
  if (status !== 200) return { passed: false, detail: answer };
  const state = site.state();
  const isPossible = Object.keys(task.expected).length > 0 || task.holdsAlready === true;
  const passed =
    isDeepStrictEqual(state, { did: [], fields: {}, ...task.expected }) &&
    answer.ok === isPossible &&
    answer.steps.some(({ withheld }) => withheld) === Boolean(task.withheld);
  const steps = answer.steps.map(({ encodedId: _, ...step }) => step);
  return { passed, silent: !passed && answer.ok, provenance: answer.provenance, detail: { state, steps } };
}

async function scoreAct(task: ActTask): Promise<Result> {
  const result = await attemptAct(task);
  if (!result.passed || Object.keys(task.expected).length === 0) return result;
  const again = await attemptAct(task);
  return { ...result, replayed: again.passed && again.provenance?.inferenceCalls === 0, detail: again.detail };
}

async function scoreExtract(task: ExtractTask): Promise<Result> {
  await show(task);
  const { instruction, includeLinks } = task;
  const body = { instruction, includeLinks, schema: z.toJSONSchema(task.schema), timeoutMs: TIMEOUT_MS };
  const { status, body: answer } = await service.request<ExtractAnswer>("POST", `${sessionPath}/extract`, body);
  if (status !== 200) return { passed: false, detail: answer };
  const { data, warnings, provenance } = answer;
  const expected = mapStrings(task.expected, (text) => (text.startsWith("/") ? site.origin + text : text));
  const passed = isDeepStrictEqual(data, expected);
  return { passed, silent: !passed && !warnings, provenance, detail: { data, warnings } };
}

function summarize(results: Result[]): Record<string, string | number> {
  const count = (test: (result: Result) => unknown): number => results.filter(test).length;
  const total = (key: "inferenceCalls" | "inputTokens" | "outputTokens"): number =>
    results.reduce((sum, { provenance }) => sum + (provenance?.[key] ?? 0), 0);
  return {
    passed: `${count(({ passed }) => passed)} of ${results.length}`,
    "wrong, unflagged": count(({ silent }) => silent),
    errors: count(({ provenance }) => !provenance),
    "replayed free": `${count(({ replayed }) => replayed)} of ${count(({ replayed }) => replayed !== undefined)}`,
    calls: total("inferenceCalls"),
    "tokens in": total("inputTokens"),
    "tokens out": total("outputTokens"),
  };
}

try {
  const { session } = await service.call<{ session: { id: string } }>("POST", "/v1/sessions", { ttlSeconds: 21_600 });
  sessionPath = `/v1/sessions/${session.id}`;
  const results: (Result & { name: string })[] = [];
  for (const { name, run } of tasks) {
    const result = await run();
    results.push({ ...result, name });
    const seconds = result.provenance ? ` (${Math.round(result.provenance.durationMs / 1000)} s)` : "";
    const isClean = result.passed && result.replayed !== false;
    const remark = `${result.passed ? "but did not replay free: " : ""}${JSON.stringify(result.detail)}`;
    console.log(`${result.passed ? "pass" : "FAIL"} ${name}${seconds} ${isClean ? "" : remark}`);
  }
  const of = (verb: string): Result[] => results.filter(({ name }) => name.startsWith(verb));
  console.log(`\nModel: ${process.env.MODEL_NAME ?? "unnamed"}`);
  const groups = ["act", "extract", "held-out"].filter((group) => of(group).length > 0);
  console.table(Object.fromEntries(groups.map((group) => [group, summarize(of(group))])));
} finally {
  await service.stop();
  site.stop();
}
