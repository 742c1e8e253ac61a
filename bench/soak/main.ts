// npm run soak -- [--calls 10000] [--sessions 8] [--minutes 20] [--seed 1]
import { createHash } from "node:crypto";
import os from "node:os";
import { parseArgs } from "node:util";
import { freePort } from "../speed/inspector.ts";
import { startService } from "../support/service.ts";
import { Agent, Tally } from "./agent.ts";
import { browserProcesses, heapMib } from "./gauges.ts";
import { Login } from "./logins.ts";
import { startSite } from "./site.ts";

const ROUNDS = 5;
/** Shorter than the default, since a page that spins takes a core for this long. */
const DEADLINE_MS = 15_000;
/** From the end of the first round to the end of the last. A leak of 1 KiB a call would be 8 MiB. */
const MOST_GROWTH_MIB = 4;

const { values } = parseArgs({
  options: {
    calls: { type: "string", default: "10000" },
    sessions: { type: "string", default: "8" },
    minutes: { type: "string", default: "20" },
    seed: { type: "string", default: "1" },
  },
});

function setting(name: keyof typeof values): number {
  const value = Number(values[name]);
  if (value > 0) return value;
  console.error(`--${name} must be a positive number.`);
  return process.exit(2);
}

function seededRandom(seed: string): () => number {
  let draws = 0;
  return () => createHash("sha256").update(`${seed}/${draws++}`).digest().readUInt32BE() / 2 ** 32;
}

const [calls, sessions, minutes] = [setting("calls"), setting("sessions"), setting("minutes")];
const inspectorPort = await freePort();
const logins = Array.from({ length: sessions }, () => new Login());
const site = await startSite(logins);
const service = await startService({
  script: "test/support/serve-with-faults.ts",
  env: { INSPECTOR_PORT: String(inspectorPort), TILLER_CALL_TIMEOUT_MS: String(DEADLINE_MS) },
});

try {
  const tally = new Tally();
  const startedAt = Date.now();
  const seconds = (): number => Math.round((Date.now() - startedAt) / 1000);
  const randoms = Array.from({ length: sessions }, (_, client) => seededRandom(`${values.seed}/${client}`));
  const heaps: number[] = [];
  // Every session is closed at the end of a round, so that the heap is measured in the same state each time.
  for (let round = 1; round <= ROUNDS && seconds() < minutes * 60; round++) {
    const isOver = (): boolean => tally.calls >= (calls * round) / ROUNDS || seconds() >= minutes * 60;
    await Promise.all(
      randoms.map(async (random, client) => {
        const login = logins[client] as Login;
        while (!isOver()) await new Agent({ service, site, tally, client, login, random, isOver }).run();
      }),
    );
    await service.call("POST", "/__faults/take", {});
    heaps.push(await heapMib(inspectorPort));
    console.log(`${tally.calls} calls after ${seconds()} s; heap ${heaps.at(-1)} MiB`);
  }

  const { totals } = await service.call<{ totals: { requests: number } }>("GET", "/v1/usage?from=2000-01-01");
  const { browsers } = await service.call<{ browsers: unknown[] }>("GET", "/v1/browsers?status=active");
  const processes = browserProcesses(service.pid);
  const losses = logins.flatMap((login) => login.losses);
  const total = (count: "changes" | "checks"): number => logins.reduce((sum, login) => sum + login[count], 0);
  const oldestUnsavedMs = Math.max(...logins.map((login) => login.oldestUnsavedMs));
  const checks: [string, boolean][] = [
    [`${tally.calls} of ${calls} calls made`, tally.calls >= calls],
    [`${tally.wrongClicks.length} wrong of ${tally.clicks} clicks`, tally.wrongClicks.length === 0 && tally.clicks > 0],
    [
      `${losses.length} logins lost at ${total("checks")} starts, after ${total("changes")} changes`,
      losses.length === 0 && total("checks") > 0,
    ],
    [`${tally.verdicts["500 internal"] ?? 0} answers of 500`, !tally.verdicts["500 internal"]],
    [`${totals.requests} requests billed, ${tally.answered} answered`, totals.requests === tally.answered],
    [`heap ${heaps.join(", ")} MiB`, (heaps.at(-1) ?? 0) - (heaps[0] ?? 0) <= MOST_GROWTH_MIB],
    [
      `${browsers.length} sessions and ${processes} browsers left of ${tally.sessions}`,
      browsers.length + processes === 0,
    ],
  ];
  console.log({ cores: os.availableParallelism(), load: os.loadavg(), ...tally, losses, oldestUnsavedMs });
  for (const [finding, isMet] of checks) console.log(`${isMet ? "ok    " : "FAILED"} ${finding}`);
  if (checks.some(([, isMet]) => !isMet)) {
    console.log(
      service
        .logs()
        .match(/^.*"stack":.*$/gm)
        ?.slice(-10)
        .join("\n") ?? "",
    );
    process.exitCode = 1;
  }
} finally {
  await service.stop();
  site.stop();
}
