import type { RunRecord, Verdict } from "../records.ts";

/** A run that loses its browser may have done part of its job, so it must not read as one that is safe to start again. */
export function explainLostBrowser(verdict: Verdict, { usage }: RunRecord): Verdict {
  if (verdict.status !== "failed" || usage.steps === 0) return verdict;
  const { reason, effect = "none" } = verdict.error.details ?? {};
  if (reason !== "browser_lost" && !(verdict.error.code === "unavailable" && effect !== "none")) return verdict;
  const message =
    "The run lost its browser, and what its steps sent may have reached the site. Check there before you run it again.";
  return {
    ...verdict,
    error: { code: "interrupted", message, details: { ...verdict.error.details, effect: "unknown" } },
  };
}
