// Measures Tiller beside playwright-core, Playwright MCP and agent-browser. docs/performance.md gives the method.

import { execFileSync } from "node:child_process";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { Bench, type Section } from "./bench.ts";
import { generatedPages, savedPages } from "./pages.ts";
import { type Goal, printTable } from "./report.ts";
import { act } from "./sections/act.ts";
import { click } from "./sections/click.ts";
import { delay } from "./sections/delay.ts";
import { diff } from "./sections/diff.ts";
import { load as loading } from "./sections/load.ts";
import { memory } from "./sections/memory.ts";
import { observe } from "./sections/observe.ts";
import { scale } from "./sections/scale.ts";
import { schedules } from "./sections/schedules.ts";
import { script } from "./sections/script.ts";
import { session } from "./sections/session.ts";
import { trips } from "./sections/trips.ts";

const SECTIONS = new Map<string, Section>(
  Object.entries({ observe, diff, click, load: loading, act, script, session, trips, delay, scale, memory, schedules }),
);
const USAGE = `Usage: npm run bench -- [folder of .html pages] [--only ${[...SECTIONS.keys()].join(",")}] [--quick]
  --only   run these sections
  --quick  compare with playwright-core alone`;

function readArguments(): { sections: Section[]; pages: Bench["pages"]; quick: boolean } {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { only: { type: "string" }, quick: { type: "boolean", default: false } },
  });
  const sections = (values.only?.split(",") ?? [...SECTIONS.keys()]).map((name) => {
    const section = SECTIONS.get(name.trim().toLowerCase());
    if (!section) throw new Error(`There is no section "${name}".`);
    return section;
  });
  const [folder, extra] = positionals;
  if (extra) throw new Error(`Give one folder. "${extra}" is a second.`);
  // npm runs a script in the project's root, wherever it was asked to.
  const pages = folder ? savedPages(path.resolve(process.env.INIT_CWD ?? "", folder)) : generatedPages();
  if (pages.length === 0) throw new Error(`${folder} holds no .html file.`);
  return { sections, pages, quick: values.quick };
}

const { sections, pages, quick } = await Promise.try(readArguments).catch((error: Error) => {
  console.error(`${error.message}\n${USAGE}`);
  process.exit(2);
});

const load = (): string => (os.loadavg()[0] as number).toFixed(2);
const bench = await Bench.start(pages, !quick);
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => bench.stop().then(() => process.exit(1)));
try {
  const browser = execFileSync(bench.launch.browser, ["--version"], { encoding: "utf8", stdio: "pipe" }).trim();
  console.log(`${os.availableParallelism()} cores of ${os.cpus()[0]?.model}; Node ${process.version}; ${browser}`);
  const loads = [load()];
  const goals: Goal[] = [];
  for (const section of sections) {
    goals.push(...(await section(bench)));
    loads.push(load());
  }
  printTable(
    ["Measure", "Goal", "Tiller", "Met"],
    goals.map(({ measure, goal, result, isMet }) => [measure, goal, result, isMet ? "yes" : "**no**"]),
  );
  console.log(
    `\nTook ${Math.round(process.uptime())} s. Load average at the start and after each section: ${loads.join(", ")}.`,
  );
} finally {
  await bench.stop();
}
