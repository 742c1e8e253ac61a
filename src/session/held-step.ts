// The withheld step that a run is waiting on. It outlasts a token and a restart, sealed, since its fingerprint covers
// the form's passwords.
import { TillerError } from "../protocol/errors.ts";
import type { Settings } from "../runtime/env.ts";
import { seal, unseal } from "../runtime/sealed.ts";
import type { Approvals, Commitment, WithheldStep } from "./approvals.ts";

const STORAGE_KEY = "held-step/v1";

function lost(): TillerError {
  return new TillerError("withheld", "The step was withheld, and a restart came before it could be put to a person.");
}

export class HeldStep {
  readonly #env: Settings;
  readonly #kv: SyncKvStorage;
  readonly #binding: string;
  readonly #approvals: Approvals;

  constructor(env: Settings, kv: SyncKvStorage, binding: string, approvals: Approvals) {
    this.#env = env;
    this.#kv = kv;
    this.#binding = `${binding}/${STORAGE_KEY}`;
    this.#approvals = approvals;
  }

  /** The token stops working, so that nobody but the person who is asked can approve. */
  async hold(approval: string): Promise<Commitment> {
    const step = this.#approvals.find(approval);
    if (!step) throw lost();
    this.#kv.put(STORAGE_KEY, await seal(this.#env, this.#binding, step));
    this.#approvals.spend(approval);
    return step.commitment;
  }

  /** It can be released once. */
  async release(): Promise<WithheldStep & { approval: string }> {
    const sealed = this.#kv.get<string>(STORAGE_KEY);
    if (!sealed) throw lost();
    this.#kv.delete(STORAGE_KEY);
    const step = await unseal<WithheldStep>(this.#env, this.#binding, sealed);
    return { ...step, approval: this.#approvals.issue(step) };
  }
}
