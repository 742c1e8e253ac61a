// Where a run turns to a person: for a value, for an approval, or to get past a challenge.
import type { RunError } from "../../protocol/runs.ts";
import type { ScriptItem } from "../../protocol/script.ts";
import { approvedOperation } from "../steps/questions.ts";
import { type Execution, RunFailure, type StepEnd, type StepLabel } from "./execution.ts";

function approvalIn({ request }: Execution, error: RunError | undefined): string | undefined {
  const approval = request.on_withheld === "ask" && error?.code === "withheld" && error.details?.approval;
  return typeof approval === "string" ? approval : undefined;
}

/** Asks once for each page, since a challenge that has been answered often stays on show. */
async function passChallenge(run: Execution): Promise<boolean> {
  const page = run.challengeAt;
  if (run.request.on_challenge !== "ask" || page === undefined || page === run.passedChallengeAt) return false;
  const { isDeclined } = await run.ask(async () => ({ reason: "challenge" }));
  if (isDeclined)
    throw new RunFailure({ code: "challenge", message: "The person who was asked gave up on the challenge." });
  run.passedChallengeAt = page;
  return true;
}

/** Takes a step, and puts to a person whatever stops it that the run's request lets them decide. */
export async function attend(
  run: Execution,
  label: StepLabel,
  take: (label: StepLabel) => Promise<StepEnd>,
  risks?: ScriptItem["allow_risks"],
): Promise<StepEnd & { wasApproved?: boolean }> {
  await passChallenge(run);
  const canSkip = (error: RunError): boolean => approvalIn(run, error) !== undefined || label.canSkip?.(error) === true;
  const end = await take({ ...label, canSkip });
  const approval = approvalIn(run, end.error);
  if (end.error && approval) {
    const { approval: _, ...details } = end.error.details ?? {};
    if ((await run.ask(async () => ({ reason: "withheld", approval }))).isDeclined)
      return {
        ...end,
        error: { code: "withheld", message: "The person who was asked did not approve the step.", details },
      };
    const taken = await run.step({ ...label, description: "Approved by a person" }, approvedOperation, () => ({
      ...run.grants,
      risks,
    }));
    return { ...end, error: taken.error, wasApproved: true };
  }
  // The challenge may have come up in the way of the step.
  const mayRepeat = end.error?.details?.effect === "none";
  return (mayRepeat || !end.error) && (await passChallenge(run)) && mayRepeat ? attend(run, label, take, risks) : end;
}
