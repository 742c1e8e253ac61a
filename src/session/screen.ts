// Decides, from what the live page says of a control, whether a step may set it off.
import { checkDestination } from "../policy/destination.ts";
import { gateRisks } from "../policy/gate.ts";
import type { ControlFacts } from "../protocol/control-facts.ts";
import { TillerError } from "../protocol/errors.ts";
import { quote } from "../protocol/tree.ts";
import type { Withheld } from "../protocol/verbs.ts";
import type { SessionState } from "./session-state.ts";

/** A script link or a file that the page made leads nowhere. Whatever the script then does is guarded in its turn. */
const GOES_NOWHERE = /^(javascript|blob):/;

export function withheld(reason: Withheld, message: string): TillerError {
  return new TillerError("withheld", message, reason);
}

/** Throws `withheld` for a control that leads where it must not, or that carries a risk which is not allowed. */
export function screenControl(state: SessionState, facts: ControlFacts): void {
  const isLocal =
    !facts.destination ||
    GOES_NOWHERE.test(facts.destination) ||
    (facts.destination.startsWith("data:") && "download" in facts.hints);
  const refusal = isLocal ? undefined : checkDestination(new URL(facts.destination ?? ""), state.policy);
  if (refusal) throw withheld({ kind: "destination", risk: refusal.risk }, refusal.message);
  const risk = gateRisks(facts).find((found) => !state.options.allow_risks.includes(found));
  if (!risk) return;
  const message = `The ${facts.role} ${quote(state.clean(facts.name, 200))} carries the risk "${risk}". Create the session with that in allowRisks to allow it.`;
  throw withheld({ kind: "gate", risk }, message);
}
