// Runs steps through the driver's guarded path, and keeps the account of them.

import type { PerformOptions } from "../../actions/declaration.ts";
import { hasCode, TillerError } from "../../protocol/errors.ts";
import { DESTINATION_RISKS } from "../../protocol/session.ts";
import type { StepResult } from "../../protocol/verbs.ts";
import type { OperationContext } from "../../session/operation.ts";
import { toCandidate } from "../candidates.ts";
import { hasState } from "../controls.ts";
import { Finder, type FindOptions, type Found, type Missing } from "./finder.ts";
import { hasElement, type Step, stepValue, toAction, type ValueRules, waitMs } from "./step.ts";

type Verdict = Pick<StepResult, "ok" | "failure" | "withheld" | "code" | "message">;

export interface Attempt extends FindOptions {
  /** A reason not to use the element that was found. */
  objection?(found: Found): string | undefined;
  /** Told of a step that has succeeded. */
  onDone?(step: Step, found: Found | undefined): void;
}

/** A missing element is not recorded, since the caller may yet find another way. */
export type Attempted = "done" | "ended" | Missing;

function verdictOf(error: unknown): Verdict {
  if (!(error instanceof TillerError) || error.code === "session_closed") throw error;
  const { code, message, details } = error;
  const risk = code === "destination_refused" && DESTINATION_RISKS.find((known) => known === details?.risk);
  if (risk) return { ok: false, withheld: { kind: "destination", risk }, message };
  if (code === "element_not_found" || code === "not_actionable" || code === "timeout") {
    return { ok: false, failure: code, message };
  }
  return code === "stale_frame"
    ? { ok: false, failure: "navigated_away", message }
    : { ok: false, failure: "error", code, message };
}

export class Performer {
  readonly results: StepResult[] = [];
  readonly finder: Finder;
  healed = false;
  readonly #context: OperationContext;
  readonly #rules: ValueRules;
  readonly #options: PerformOptions;

  constructor(context: OperationContext, rules: ValueRules, options: PerformOptions) {
    this.#context = context;
    this.#rules = rules;
    this.#options = { ...options, gated: true };
    this.finder = new Finder(context);
  }

  async attempt(step: Step, how: Attempt): Promise<Attempted> {
    let found: Found | undefined;
    try {
      const located = hasElement(step) ? await this.finder.find(step, how) : undefined;
      if (located && "failure" in located) return located;
      found = located;
      const objection = found && how.objection?.(found);
      if (objection) return { failure: "element_not_found", message: objection };
      const verdict = await this.#perform(step, found);
      this.#record(step, found, verdict);
      this.healed ||= found?.healed ?? false;
      if (!verdict.ok) return "ended";
      how.onDone?.(step, found);
      this.finder.noteStep(step.action, found?.control);
      return "done";
    } catch (error) {
      // A refused action has changed nothing, and the reading was old: a new one settles it.
      const wasAttempted = error instanceof TillerError && error.details?.attempted;
      if (found && !found.isFresh && !wasAttempted && hasCode(error, "element_not_found", "not_actionable")) {
        this.finder.forget();
        return this.attempt(step, how);
      }
      this.#record(step, found, verdictOf(error));
      return "ended";
    }
  }

  /** Ends the act with a step that could not be carried out. */
  fail(step: Step, why: Omit<Verdict, "ok">): void {
    this.#record(step, undefined, { ok: false, ...why });
  }

  failWith(step: Step, error: unknown): void {
    this.#record(step, undefined, verdictOf(error));
  }

  async #perform(step: Step, found: Found | undefined): Promise<Verdict> {
    const { driver, deadline } = this.#context;
    if (found && step.checked === hasState(found.control.line, "checked")) {
      return { ok: true, message: `It was ${step.checked ? "checked" : "unchecked"} already, so it was not clicked.` };
    }
    const pauseMs = step.action === "wait" ? waitMs(stepValue(step, this.#rules)) : undefined;
    if (pauseMs !== undefined) {
      await deadline.sleep(Math.min(pauseMs, deadline.remainingMs + 1000));
      return { ok: true };
    }
    const action = toAction(step, found?.control.ref, this.#rules, driver.position().url);
    const { withheld } = await driver.perform(action, this.#options);
    if (!withheld) return { ok: true };
    const { message, ...reason } = withheld;
    return { ok: false, withheld: reason, message };
  }

  #record(step: Step, found: Found | undefined, verdict: Verdict): void {
    const { action, encodedId = null, role = "none", name } = step;
    const value = stepValue(step, { ...this.#rules, fixedOrigin: false });
    const description = step.description ?? name ?? `${action} ${value ?? ""}`.trim();
    const element = found
      ? toCandidate(found.page, found.control, action)
      : { encodedId, action, role, name, description };
    const keepsDescription = step.description !== undefined && !found?.healed;
    this.results.push({ ...element, ...(keepsDescription && { description }), value, ...verdict });
  }
}
