// Lets one withheld step through. An approval is for one commitment, and is void once that has changed in any way.
import type { Asker } from "../actions/declaration.ts";
import type { Action } from "../actions/registry.ts";
import type { GateRisk } from "../protocol/session.ts";
import { newId } from "../runtime/ids.ts";

const LASTS_MS = 5 * 60_000;
const MOST_PENDING = 50;

/** What a person is asked to approve. It is plain data, so whoever waits for longer than a token lasts can keep it. */
export interface Commitment {
  role: string;
  name: string;
  url: string;
  risks: GateRisk[];
  /** The words of its row, dialog or block, and the filled fields of its form. Redacted, and cut short. */
  context: string;
  values: { label: string; value: string }[];
  /** Equal only for the same control with the same values. Passwords go into it, so it is never shown. */
  fingerprint: string;
}

export interface WithheldStep {
  commitment: Commitment;
  /** For taking the step again. */
  action: Action;
  asker: Asker;
}

/** Kept in memory only: after a restart, the step is withheld again. */
export class Approvals {
  readonly #pending = new Map<string, WithheldStep & { expiresAt: number }>();

  /** A token that lets the step's control through, for as long as its commitment is unchanged. */
  issue(step: WithheldStep): string {
    const token = newId(`approve_${step.commitment.risks.join("_")}`);
    this.#pending.set(token, { ...step, expiresAt: Date.now() + LASTS_MS });
    if (this.#pending.size > MOST_PENDING) this.spend(this.#pending.keys().next().value as string);
    return token;
  }

  /** Undefined once the token has been used or has expired. */
  find(token: string): WithheldStep | undefined {
    const step = this.#pending.get(token);
    return step && Date.now() < step.expiresAt ? step : undefined;
  }

  spend(token: string): void {
    this.#pending.delete(token);
  }
}
