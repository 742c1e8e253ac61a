// Performs an act's steps, and keeps the account of them that its answer gives.
import type { Asker } from "../../actions/declaration.ts";
import { isOn } from "../../agent/demands.ts";
import type { Control } from "../../element/controls.ts";
import { type Failure, TillerError } from "../../protocol/errors.ts";
import type { Consequences } from "../../protocol/outcome.ts";
import type { RunError } from "../../protocol/runs.ts";
import { hasState } from "../../protocol/tree.ts";
import type { StepResult, Withheld } from "../../protocol/verbs.ts";
import type { Driver } from "../../session/driver.ts";
import type { Found } from "../../session/finder.ts";
import type { PerformOptions, StepOutcome } from "../../session/perform.ts";
import type { StepGuard } from "../../session/screen.ts";
import { toCandidate, toElement } from "../candidates.ts";
import { type ActStep, optionsOf, stepValue, toStep, type ValueRules } from "./step.ts";

/** How long an earlier step is given to bring up the next one's control. */
export const NEXT_CONTROL_WAIT_MS = 4000;

type Verdict = Pick<StepResult, "ok" | "failure" | "withheld" | "code" | "message" | "details" | keyof Consequences>;

function verdictOf({ code, message, details = {} }: Failure | RunError): Verdict {
  const { effect = "none", candidates: _, ...reason } = details;
  const failed = { ok: false, message, details: { effect } } as Verdict;
  if (code === "withheld") return { ...failed, withheld: reason as Withheld };
  if (code === "destination_refused") return { ...failed, withheld: { ...reason, kind: "destination" } as Withheld };
  if (code === "element_not_found" || code === "not_actionable" || code === "timeout")
    return { ...failed, failure: code };
  if (code === "stale_frame") return { ...failed, failure: "navigated_away" };
  return { ...failed, failure: "error", code: code === "no_progress" ? "inference_failed" : code };
}

export class StepLog {
  readonly results: StepResult[] = [];
  readonly driver: Driver;
  readonly rules: ValueRules;
  healed = false;
  /** Some step found its control otherwise than it wanted it. */
  hasActed = false;
  readonly #asker: Asker;
  readonly #guard: StepGuard | undefined;

  constructor(driver: Driver, rules: ValueRules, asker: Asker, guard?: StepGuard) {
    this.driver = driver;
    this.rules = rules;
    this.#asker = asker;
    this.#guard = guard;
  }

  get isOk(): boolean {
    return this.results.every(({ ok }) => ok);
  }

  expect(steps: readonly ActStep[]): void {
    this.driver.finder.expect(steps.flatMap((step) => [step, step.to]).flatMap((each) => each?.encodedId ?? []));
  }

  /** A step whose element was not found is left out of the log, since the act may yet find another way. */
  async attempt(actStep: ActStep, how: PerformOptions = {}): Promise<StepOutcome> {
    const step = toStep(actStep, this.rules, this.driver.position().url);
    let isAlreadySo = false;
    const vet = (found: Found, isDestination: boolean): void => {
      how.vet?.(found, isDestination);
      isAlreadySo = this.#isAlreadySo(actStep, found.control);
      if (isAlreadySo) throw new TillerError("conflict", "It needs no click.");
    };
    const waitMs = how.waitMs ?? (this.results.length > 0 ? NEXT_CONTROL_WAIT_MS : 0);
    const needsFresh = how.needsFresh || actStep.checked !== undefined || actStep.ensures;
    const outcome = await this.driver.perform(step, this.#asker, { waitMs, needsFresh, vet, guard: this.#guard });
    const { error, found } = outcome;
    if (error?.code === "session_closed") throw error;
    if (isAlreadySo) {
      const message = `It was ${actStep.checked ? "checked" : "unchecked"} already, so it was not clicked.`;
      if (!actStep.ensures) this.#record(actStep, found, { ok: true, message });
      return { found };
    }
    this.hasActed ||= !error;
    if (!isMissing(outcome))
      this.#record(actStep, found, { ...(error ? verdictOf(error) : { ok: true }), ...outcome.consequences });
    return outcome;
  }

  /** Ends the act with a step that could not be carried out. */
  fail(step: ActStep, why: Failure | RunError): void {
    this.#record(step, [], verdictOf(why));
  }

  #isAlreadySo(step: ActStep, control: Control): boolean {
    if (step.checked !== undefined) return step.checked === isOn(control) && !hasState(control.line, "mixed");
    return step.ensures === true && control.line.value === stepValue(step, this.rules);
  }

  #record(step: ActStep, [found, destination]: Found[], verdict: Verdict): void {
    const { action, encodedId = null, role = "none", name } = step;
    const value = stepValue(step, { ...this.rules, fixedOrigin: false });
    const description = step.description ?? name ?? `${action} ${value ?? ""}`.trim();
    const element = found
      ? toCandidate(found.page, found.control, action)
      : { encodedId, action, role, name, description };
    const keepsDescription = step.description !== undefined && !found?.healed;
    this.healed ||= found?.healed ?? false;
    const options = {
      ...optionsOf(step),
      ...(destination && { to: toElement(destination.page, destination.control) }),
    };
    this.results.push({ ...element, ...(keepsDescription && { description }), value, ...options, ...verdict });
  }
}

export function isMissing({ error }: StepOutcome): boolean {
  return error?.details?.effect === "none" && (error.code === "element_not_found" || error.code === "stale_frame");
}
