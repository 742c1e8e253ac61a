// Decides, from what the live page says of a control, whether a step may set it off.
import type { Asker } from "../actions/declaration.ts";
import type { Action } from "../actions/registry.ts";
import type { PageDocument } from "../browser/page-document.ts";
import type { TabAccess } from "../browser/tab-access.ts";
import type { ControlRequest } from "../page/contract.ts";
import { checkDestination } from "../policy/destination.ts";
import { addressFacts, addressRisks, gateRisks } from "../policy/gate.ts";
import { allowedUrl } from "../policy/typed-url.ts";
import type { Caller } from "../protocol/caller.ts";
import type { ControlFacts, LiveCommitment } from "../protocol/control-facts.ts";
import { TillerError } from "../protocol/errors.ts";
import type { GateRisk } from "../protocol/session.ts";
import { quote } from "../protocol/tree.ts";
import type { Withheld } from "../protocol/verbs.ts";
import { commitmentOf } from "./commitment.ts";
import type { SessionState } from "./session-state.ts";

/** A script link or a file that the page made leads nowhere. Whatever the script then does is guarded in its turn. */
const GOES_NOWHERE = /^(javascript|blob):/;

export function withheld(reason: Withheld, message: string): TillerError {
  return new TillerError("withheld", message, reason);
}

function requireAllowedDestination(state: SessionState, { destination, hints }: ControlFacts): void {
  if (!destination || GOES_NOWHERE.test(destination) || (destination.startsWith("data:") && "download" in hints))
    return;
  const refusal = checkDestination(new URL(destination), state.policy);
  if (refusal) throw withheld({ kind: "destination", risk: refusal.risk }, refusal.message);
}

/** In the spelling of the caller's own face. An MCP answer gives its advice outside the page's text. */
function adviceFor({ mcp, runId }: Caller): string {
  if (mcp) return "";
  if (runId !== undefined) return " Name that in allow_risks to allow it.";
  return " To let this one step through, act again with its approval in approve. To allow all such steps, name the risk in allowRisks when you create the session.";
}

/** Further checks of a step, made on the live page. Each throws to refuse it. */
export interface StepGuard {
  checkAction(action: Action, access: TabAccess): Promise<void>;
  checkControl(facts: ControlFacts): Promise<void>;
}

/** The checks of one step, which may ask several times: before it types, say, and again before it submits. */
export class Screening {
  /** Of the controls that it has checked, allowed or not. */
  readonly risks = new Set<GateRisk>();
  readonly #state: SessionState;
  readonly #caller: Caller;
  readonly #asker: Asker;
  readonly #action: Action;
  readonly #guard: StepGuard | undefined;
  readonly #allowed: readonly GateRisk[];
  /** By token, the control that it has let through in this step. */
  readonly #approved = new Map<string, string>();

  constructor(
    { state, caller, liftedRisks }: { state: SessionState; caller: Caller; liftedRisks: readonly GateRisk[] },
    asker: Asker,
    action: Action,
    guard?: StepGuard,
  ) {
    this.#allowed = [...state.options.allow_risks, ...(caller.mcp?.allowRisks ?? []), ...liftedRisks];
    this.#state = state;
    this.#caller = caller;
    this.#asker = asker;
    this.#action = action;
    this.#guard = guard;
  }

  /** A direct caller has seen the control, and is not second-guessed. */
  get checksControls(): boolean {
    return this.#asker.kind !== "caller";
  }

  /** Throws `withheld` for a control that leads where it must not, or that carries a risk which is not allowed. */
  async control(access: TabAccess, document: PageDocument, request: ControlRequest): Promise<void> {
    if (!this.checksControls) return;
    for (const [index, facts] of (await access.ask(document, "facts", request)).entries()) {
      // A direct action is told of a refused destination by its observation.
      if (this.#asker.kind !== "mcp") requireAllowedDestination(this.#state, facts);
      await this.#guard?.checkControl(facts);
      const risks = gateRisks(facts);
      for (const risk of risks) this.risks.add(risk);
      await this.#gate(facts, risks, () => access.ask(document, "commitment", { ...request, index }));
    }
  }

  /** A model whose click on a link was withheld must not get there by the link's address. */
  async address(pageUrl: string): Promise<void> {
    if (!this.#caller.mcp || !("url" in this.#action) || this.#action.url === undefined) return;
    const { href } = allowedUrl(this.#action.url, this.#state.policy, pageUrl);
    const live = { url: href, place: 0, subject: [], text: "", values: [] };
    await this.#gate(addressFacts(href), addressRisks(href), async () => live);
  }

  /** Once the step may have had an effect, the approvals that it used are used up. */
  spendApprovals(): void {
    for (const token of this.#approved.keys()) this.#state.approvals.spend(token);
  }

  async #gate(facts: ControlFacts, found: GateRisk[], read: () => Promise<LiveCommitment | undefined>): Promise<void> {
    const { approvals } = this.#state;
    const risks = found.filter((risk) => !this.#allowed.includes(risk));
    const [risk] = risks;
    if (!risk) return;
    // The values that the step has put in since its first check were part of what was approved.
    const control = JSON.stringify([facts.name, risks]);
    if ([...this.#approved.values()].includes(control)) return;

    const live = await read();
    if (!live) throw new TillerError("element_not_found", "The control has just changed. Observe again.");
    const commitment = await commitmentOf(this.#state, this.#action, facts, live, risks);
    const { approve: tokens = [], ...asker } = this.#asker;
    const good = tokens.filter((token) => approvals.find(token));
    const token = good.find((given) => approvals.find(given)?.commitment.fingerprint === commitment.fingerprint);
    if (token) return void this.#approved.set(token, control);

    const why =
      good.length > 0 ? "was for another control, or the values have changed" : "has been used, or has expired";
    const message = `The ${facts.role} ${quote(commitment.name)} carries the risk "${risk}".${tokens.length > 0 ? ` The approval given ${why}.` : ""}`;
    const approval = approvals.issue({ commitment, action: this.#action, asker });
    throw withheld({ kind: "gate", risk, approval }, message + adviceFor(this.#caller));
  }
}
