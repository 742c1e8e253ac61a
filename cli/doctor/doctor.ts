import type { Command } from "commander";
import { TillerError } from "../../sdk/typescript/src/index.ts";
import { joinLines } from "../../src/api/mcp/answers.ts";
import { EXIT, usageError } from "../exit-codes.ts";
import { addCommand } from "../options.ts";
import { note, print, show } from "../output.ts";
import { findService } from "../service.ts";
import { browserChecks } from "./browser-checks.ts";
import { type Check, Examination, Skipped } from "./examination.ts";
import { modelCheck, r2, redis, run, service } from "./service-checks.ts";

interface Finding {
  name: string;
  status: "ok" | "skipped" | "failed";
  ms?: number;
  detail: string;
  mend?: string;
}

const CHECKS = [
  service,
  r2,
  redis,
  ...browserChecks,
  run,
  modelCheck("performance", "MODEL"),
  modelCheck("sovereign", "SOVEREIGN_MODEL"),
];

const LOOPBACK_TWINS: Record<string, string> = { "127.0.0.1": "localhost", localhost: "127.0.0.1" };

function secondUrlOf(url: string, given: string | undefined): string | undefined {
  const first = new URL(url);
  const twin = LOOPBACK_TWINS[first.hostname];
  if (given === undefined) return twin && first.origin.replace(first.hostname, twin);
  if (/^\s*https?:\/\//i.test(given) && URL.canParse(given) && new URL(given).hostname !== first.hostname)
    return new URL(given).origin;
  throw usageError("--second-url is a full URL of the same service, under another hostname.");
}

async function examine(examination: Examination, { name, mend, run }: Check): Promise<Finding> {
  examination.measuredMs = undefined;
  const measured = (): number | undefined => examination.measuredMs && Math.round(examination.measuredMs);
  try {
    const detail = await run(examination);
    return { name, status: "ok", ms: measured(), detail };
  } catch (error) {
    const { message } = error as Error;
    if (error instanceof Skipped) return { name, status: "skipped", detail: message };
    if (!(error instanceof TillerError)) return { name, status: "failed", ms: measured(), detail: message, mend };
    const isKeysFault = error.details.scope !== undefined;
    const advice = isKeysFault ? "Run the doctor with the operator's key." : mend;
    return { name, status: "failed", ms: measured(), detail: `${error.code}: ${message}`, mend: advice };
  }
}

function lineOf({ name, status, ms, detail, mend }: Finding): string {
  const mark = { ok: "ok", skipped: "skip", failed: "FAIL" }[status];
  const time = ms === undefined ? "" : `${ms} ms`;
  return joinLines(
    `${mark.padEnd(5)}${name.padEnd(18)}${time.padStart(8)}  ${detail}`,
    mend && `     To mend: ${mend}`,
  );
}

export function addDoctor(program: Command): void {
  const command = addCommand(
    program,
    "doctor [url]",
    "Check that a running Tiller can do all that it should, and say how to mend what it cannot",
    "doctor",
    "doctor https://tiller.example.workers.dev --second-url https://tiller.example.com",
  ).option("--second-url <url>", "The same service under another hostname, for frames and screening");
  command.action(async (named: string | undefined, options: { secondUrl?: string; json?: boolean }) => {
    const { client, url } = findService(named);
    const examination = new Examination(client, url, secondUrlOf(url, options.secondUrl));
    const findings: Finding[] = [];
    const report = (finding: Finding): void => {
      findings.push(finding);
      if (!options.json) print(lineOf(finding));
    };
    let isInterrupted = false;
    for (const signal of ["SIGINT", "SIGTERM"]) {
      // The check under way may be making something that is not yet on the list.
      process.once(signal, () => {
        isInterrupted = true;
        note("Cleaning up after this check.");
      });
    }
    for (const check of CHECKS) {
      report(await examine(examination, check));
      if (isInterrupted || findings[0]?.status === "failed") break;
    }
    const left = await examination.cleanUp();
    if (left.length > 0) report({ name: "clean-up", status: "failed", detail: left.join(", "), mend: "Delete these." });
    const count = (wanted: Finding["status"]): number => findings.filter(({ status }) => status === wanted).length;
    const ok = count("failed") === 0 && !isInterrupted;
    show(
      command,
      { ok, checks: findings },
      () => `${count("ok")} passed, ${count("failed")} failed, ${count("skipped")} skipped`,
    );
    if (!ok) process.exitCode = isInterrupted ? EXIT.interrupted : EXIT.failed;
  });
}
