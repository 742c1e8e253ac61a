// The one way that an action reaches the page, whoever asked for it.

import type { ActionContext, ActionResult, PerformOptions } from "../actions/declaration.ts";
import { type Action, declarationOf } from "../actions/registry.ts";
import type { Cause } from "../browser/settling.ts";
import type { TabAccess } from "../browser/tab-access.ts";
import { checkDestination } from "../policy/destination.ts";
import { gateRisks } from "../policy/gate.ts";
import type { Caller } from "../protocol/caller.ts";
import type { ControlFacts } from "../protocol/control-facts.ts";
import { hasCode } from "../protocol/errors.ts";
import { quote } from "../protocol/tree.ts";
import type { Performed } from "./driver.ts";
import type { SessionState } from "./session-state.ts";

/** A script link or a file that the page made leads nowhere. Whatever the script then does is guarded in its turn. */
const GOES_NOWHERE = /^(javascript|blob):/;

export class StepWithheld extends Error {
  readonly withheld: NonNullable<Performed["withheld"]>;

  constructor(withheld: NonNullable<Performed["withheld"]>) {
    super(withheld.message);
    this.withheld = withheld;
  }
}

function judge(state: SessionState, facts: ControlFacts): void {
  const isLocal =
    !facts.destination ||
    GOES_NOWHERE.test(facts.destination) ||
    (facts.destination.startsWith("data:") && "download" in facts.hints);
  const refusal = isLocal ? undefined : checkDestination(new URL(facts.destination ?? ""), state.policy);
  if (refusal)
    throw new StepWithheld({ kind: "destination", risk: refusal.risk, message: state.clean(refusal.message) });
  const risk = gateRisks(facts).find((found) => !state.options.allow_risks.includes(found));
  if (!risk) return;
  const message = `The ${facts.role} ${quote(state.clean(facts.name, 200))} carries the risk "${risk}". Create the session with that in allowRisks to allow it.`;
  throw new StepWithheld({ kind: "gate", risk, message });
}

export interface Dispatched {
  result: ActionResult;
  /** What to wait for before the page is read. */
  cause: Cause;
}

export async function dispatch(
  access: TabAccess,
  state: SessionState,
  caller: Caller,
  action: Action,
  rules: PerformOptions,
): Promise<Dispatched> {
  const { tab } = access;
  const declaration = declarationOf(action);
  const cause: Cause = { tab, requestsBefore: tab.requests.started, frame: tab.top };
  const context: ActionContext = {
    access,
    state,
    caller,
    rules,
    actsIn(frame) {
      cause.frame = frame;
    },
    async screen({ document }, control, intent) {
      if (!rules.gated) return;
      for (const facts of await access.ask(document, "facts", { ...control, intent })) judge(state, facts);
    },
  };
  if (declaration.readOnly) return { result: (await declaration.run(context, action)) ?? undefined, cause };

  tab.requests.isActing = action.type !== "wait";
  tab.failure = undefined;
  if (!tab.download?.isSaving && action.type !== "wait") tab.download = undefined;
  try {
    await declaration.run(context, action);
  } catch (error) {
    // An action that ran out of time or lost its connection may have had its effect.
    if (hasCode(error, "unavailable") || (hasCode(error, "timeout") && action.type !== "wait"))
      state.frames.invalidateAll();
    throw error;
  } finally {
    tab.requests.isActing = false;
  }
  state.frames.invalidateAll();
  return { result: undefined, cause };
}
