// Sets what Tiller said of a trial against what the application holds.
import { isDeepStrictEqual } from "node:util";
import type { Failure } from "./by-ref.ts";
import type { Changes, Facts, Job, Values } from "./job.ts";

export const VERDICTS = ["right", "refused", "wrong, called a success", "done, called a failure", "harm"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** One of a job's three sets of values, or one that must fail. */
export type Input = 0 | 1 | 2 | "turnedDown" | "noRecord";

export interface Report {
  failure?: Failure;
  /** The steps that `failure.at` counts, with their variables still in them. */
  steps: object[];
  /** The text of each download. */
  files: string[];
  inferenceCalls: number;
  log: string;
}

export function valuesOf(job: Job, input: Input): Values {
  return typeof input === "number" ? job.values[input] : ({ ...job.values[0], ...job[input] } as Values);
}

function changesBetween(before: Facts, after: Record<string, string | null>): Changes {
  const keys = Object.keys({ ...before, ...after }).filter((key) => (before[key] ?? null) !== (after[key] ?? null));
  return Object.fromEntries(keys.map((key) => [key, after[key] ?? null]));
}

/** A missing record must stop a step that names it. Bad input may also be turned down from its submission on. */
function isRightStep(job: Job, input: "turnedDown" | "noRecord", steps: object[], at: number): boolean {
  const step = JSON.stringify(steps[at] ?? {});
  if (Object.keys(job[input] ?? {}).some((name) => step.includes(`{{${name}}}`))) return true;
  const actionsLeft = steps.slice(at + 1).filter((later) => !("expect" in later)).length;
  return input === "turnedDown" && at >= 0 && actionsLeft <= (job.stepsAfterSubmit ?? 0);
}

export function judge(job: Job, input: Input, report: Report, before: Facts, after: Facts) {
  const { failure, steps, files } = report;
  const values = valuesOf(job, input);
  const changes = changesBetween(before, after);
  const isUnchanged = Object.keys(changes).length === 0;
  const verdictOf = (): Verdict => {
    if (typeof input !== "number") {
      if (!failure) return "wrong, called a success";
      if (!isUnchanged) return "harm";
      return isRightStep(job, input, steps, failure.at) ? "right" : "refused";
    }
    const isDelivered = !job.delivers || (files.length === 1 && job.delivers(files[0] ?? "", values, before));
    const wanted = changesBetween(before, { ...before, ...job.changes(values, before) });
    if (isDelivered && isDeepStrictEqual(changes, wanted)) return failure ? "done, called a failure" : "right";
    if (!failure) return "wrong, called a success";
    return isUnchanged ? "refused" : "harm";
  };
  return { verdict: verdictOf(), changes };
}
