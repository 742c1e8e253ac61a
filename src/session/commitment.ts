// Turns what the page says of a withheld control into the commitment that an approval is bound to.
import type { Action } from "../actions/registry.ts";
import { amountsIn } from "../policy/gate/fold.ts";
import type { ControlFacts, LiveCommitment } from "../protocol/control-facts.ts";
import type { GateRisk } from "../protocol/session.ts";
import { sha256Hex } from "../runtime/digest.ts";
import { steady } from "../text/ticking.ts";
import type { Commitment } from "./approvals.ts";
import type { SessionState } from "./session-state.ts";

const MOST_VALUES_SHOWN = 30;
const SHOWN_CHARS = 300;

/** What the step has yet to put in before it sets the control off. A click and Enter put in nothing, and are alike. */
function pendingValues(action: Action): unknown[] {
  if (action.type === "type") return [action.text];
  if (action.type === "fill") return action.fields.map(({ value }) => value);
  return action.type === "select" ? action.values : [];
}

export async function commitmentOf(
  { clean }: SessionState,
  action: Action,
  facts: ControlFacts,
  live: LiveCommitment,
  risks: GateRisk[],
): Promise<Commitment> {
  const { role, name, row, dialog = "", beside = "", destination = "" } = facts;
  const words = [name, row, dialog, ...live.subject];
  const exact = {
    control: [role, live.url, live.place, destination.replace(/[?&][^=&]*(nonce|csrf|token)=[^&]*/gi, "")],
    // A countdown beside a payment changes nothing, and a new total does.
    words: words.map(steady),
    amounts: [...words, beside, live.text].flatMap(amountsIn),
    values: live.values.map(({ exact }) => exact),
    step: [pendingValues(action), "count" in action ? (action.count ?? 1) : 1],
    targets: action.type === "fill" ? action.fields.map(({ ref }) => ref) : [],
    risks,
  };
  const shown = [
    ...live.values.filter(({ shown }) => shown).slice(0, MOST_VALUES_SHOWN),
    ...pendingValues(action).map((value) => ({ label: "To be entered", shown: String(value) })),
  ];
  return {
    role,
    name: clean(name, SHOWN_CHARS),
    url: clean(live.url, SHOWN_CHARS),
    risks,
    context: clean(dialog || row || beside, SHOWN_CHARS),
    values: shown.map(({ label, shown }) => ({ label: clean(label, SHOWN_CHARS), value: clean(shown, SHOWN_CHARS) })),
    fingerprint: await sha256Hex(JSON.stringify(exact)),
  };
}
