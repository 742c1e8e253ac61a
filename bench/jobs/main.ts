// Whole jobs on real applications, judged by what each application then holds. See docs/jobs.md.

import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { startService } from "../support/service.ts";
import { Costs } from "./costs/costs.ts";
import { django } from "./django/application.ts";
import { gitea } from "./gitea/application.ts";
import { type Application, type Job, PASSWORD, type RunningApplication, USERS, type Values } from "./job.ts";
import { type Input, judge, type Report, VERDICTS, type Verdict, valuesOf } from "./judge.ts";
import { nodeRed } from "./node-red/application.ts";
import { wagtail } from "./wagtail/application.ts";
import { Customer } from "./ways.ts";

const APPLICATIONS = [django, wagtail, gitea, nodeRed];
const WAYS = ["steps", "script", "replay"] as const;
type Way = (typeof WAYS)[number];
const LOG_DIR = path.join(import.meta.dirname, "../../.tiller/jobs");

const { values: flags, positionals: filters } = parseArgs({
  allowPositionals: true,
  options: {
    way: { type: "string", multiple: true, default: ["steps", "replay"] },
    costs: { type: "boolean" },
    list: { type: "boolean" },
    serve: { type: "boolean" },
  },
});
const results: { way: Way; mustFail: boolean; verdict: Verdict; inferenceCalls: number }[] = [];
const costs = new Costs();

function refuse(message: string): never {
  console.error(message);
  process.exit(1);
}

function chosenJobs({ name, signIn, jobs }: Application): Job[] {
  const isChosen = (job: Job): boolean => filters.some((part) => `${name}/${job.name}`.includes(part));
  return [signIn, ...jobs].filter((job) => filters.length === 0 || isChosen(job));
}

async function tryJob(name: string, job: Job, site: RunningApplication, customer: Customer): Promise<void> {
  async function trial<Done extends Report>(way: Way, input: Input, attempt: (values: Values) => Promise<Done>) {
    await site.reset();
    const [before, startedAt] = [await site.facts(), Date.now()];
    const report = await attempt(valuesOf(job, input));
    const { verdict, changes } = judge(job, input, report, before, await site.facts());
    const { failure, inferenceCalls, log } = report;
    results.push({ way, mustFail: typeof input !== "number", verdict, inferenceCalls });
    const title = `${name} ${way} ${input}`;
    const detail = `${failure ? `step ${failure.at}: ${failure.reason}` : "no failure"}; ${JSON.stringify(changes)}`;
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    console.log(`${verdict.padEnd(7)} ${title} (${seconds} s)${verdict === "right" ? "" : `\n        ${detail}`}`);
    fs.writeFileSync(path.join(LOG_DIR, `${title.replace(/\W/g, "-")}.txt`), `${verdict}: ${detail}\n\n${log}\n`);
    return report;
  }

  const faulty = (["turnedDown", "noRecord"] as const).filter((input) => job[input]);
  const stepByStep = (values: Values) => customer.stepByStep(job, values);
  const example = flags.way.some((way) => way !== "script") ? await trial("steps", 0, stepByStep) : undefined;
  // By ref, a record that is not in the tree is the caller's own finding, and no verdict of Tiller's.
  if (flags.way.includes("steps") && job.turnedDown) await trial("steps", "turnedDown", stepByStep);
  if (flags.way.includes("script")) {
    for (const input of [1, ...faulty] as const) await trial("script", input, (given) => customer.asScript(job, given));
  }
  if (example && flags.way.includes("replay")) {
    // An example that failed has nothing to record, and its replays count as refused.
    const recording = example.failure ? undefined : await example.record();
    for (const input of [1, 2, ...faulty] as const) {
      await trial("replay", input, (given) => customer.replay(recording, given));
    }
  }
}

async function measure(application: Application, site: RunningApplication): Promise<void> {
  const service = await startService();
  try {
    const customer = await Customer.of(service, site.origin);
    await site.reset();
    await customer.signIn(application.signIn);
    if (flags.costs) return await costs.measure(application, chosenJobs(application), site, service, customer);
    for (const job of chosenJobs(application)) await tryJob(`${application.name}/${job.name}`, job, site, customer);
  } finally {
    await service.stop();
  }
}

async function serveUntilStopped({ name }: Application, site: RunningApplication): Promise<void> {
  await site.reset();
  console.log(`${name} is at ${site.origin}. Sign in as ${USERS[0]} with ${PASSWORD}; stop it with Ctrl-C.`);
  await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
}

function summarize(): void {
  const groups = Map.groupBy(results, ({ way, mustFail }) => `${way}, ${mustFail ? "bad" : "good"} values`);
  const rows = [...groups, ["all", results] as const].map(([name, trials]) => {
    const counts = VERDICTS.map((verdict) => [verdict, trials.filter((each) => each.verdict === verdict).length]);
    const calls = trials.reduce((sum, { inferenceCalls }) => sum + inferenceCalls, 0);
    return [name, { trials: trials.length, ...Object.fromEntries(counts), "inference calls": calls }];
  });
  console.table(Object.fromEntries(rows));
  console.log(`Each trial's trees and answers are in ${LOG_DIR}.`);
  if (results.some(({ verdict }) => verdict !== "right")) process.exitCode = 1;
}

const unknownWay = flags.way.find((way) => !WAYS.includes(way as Way));
if (unknownWay !== undefined) refuse(`--way is one of ${WAYS.join(", ")}, not "${unknownWay}".`);
const needed = APPLICATIONS.filter((application) => chosenJobs(application).length > 0);
if (needed.length === 0) refuse(`No job's name contains ${filters.join(" or ")}. --list shows them.`);
if (flags.serve && needed.length > 1) refuse("--serve takes the name of one application.");

fs.mkdirSync(LOG_DIR, { recursive: true });
for (const application of needed) {
  if (flags.list) {
    for (const job of chosenJobs(application)) console.log(`${application.name}/${job.name}`);
    continue;
  }
  const site = await application.start();
  try {
    await (flags.serve ? serveUntilStopped : measure)(application, site);
  } finally {
    await site.stop();
  }
}
if (results.length > 0) summarize();
if (flags.costs) costs.print();
