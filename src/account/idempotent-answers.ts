import { type ErrorCode, type Failure, TillerError } from "../protocol/errors.ts";
import { sha256Hex } from "../runtime/digest.ts";
import type { Settings } from "../runtime/env.ts";
import type { Outcome } from "../runtime/outcome.ts";
import { seal, unseal } from "../runtime/sealed.ts";
import { TextStore } from "../runtime/text-store.ts";

const RETENTION_MS = 24 * 60 * 60 * 1000;

/** Refusals that may pass. If nothing was done they are not remembered, so the same key may be tried again. */
const REFUSALS: readonly ErrorCode[] = [
  "invalid_request",
  "quota_exceeded",
  "forbidden",
  "not_found",
  "stale_frame",
  "conflict",
  "rate_limited",
  "capacity",
  "inference_unavailable",
  "unavailable",
  "too_large",
];

/** A session says so in `effect` whenever a call that failed has done anything, or may have. */
function mayBeTriedAgain({ code, details }: Failure): boolean {
  return (details?.effect ?? "none") === "none" && (REFUSALS.includes(code) || details?.retry_after !== undefined);
}

interface Replay<Value> {
  fingerprint: string;
  /** Absent from the start of the work until its end. */
  outcome?: Outcome<Value>;
}

/** Tells a repeat from another request with the same Idempotency-Key. Another API key makes it another request. */
export function fingerprintOf(keyId: string, target: string, input: unknown): Promise<string> {
  return sha256Hex(JSON.stringify([keyId, target, input]));
}

/**
 * The answers to requests that carried an Idempotency-Key. They are sealed: an answer may hold a new API key, and even
 * the hash of a typed password can be guessed at.
 */
export class IdempotentAnswers<Value> {
  readonly #env: Settings;
  readonly #storage: DurableObjectStorage;
  readonly #owner: string;
  readonly #texts: TextStore;
  readonly #running = new Map<string, Promise<unknown>>();

  constructor(env: Settings, storage: DurableObjectStorage, owner: string) {
    this.#env = env;
    this.#storage = storage;
    this.#owner = owner;
    this.#texts = new TextStore(storage, "tenancy_replays_v1");
  }

  /** Does the work unless this key has been seen. A repeat that arrives meanwhile waits for the first answer. */
  async once(key: string, fingerprint: string, work: () => Promise<Outcome<Value>>): Promise<Outcome<Value>> {
    const id = await sha256Hex(key);
    while (this.#running.has(id)) await Promise.allSettled([this.#running.get(id)]);
    const stored = this.#texts.get(id);
    if (stored !== undefined) return this.#replay(id, stored, fingerprint);
    const first = this.#perform(id, fingerprint, work).finally(() => this.#running.delete(id));
    this.#running.set(id, first);
    return first;
  }

  /** Whether a repeat with this key would get the first attempt's answer. */
  async keepsAnswer(key: string): Promise<boolean> {
    const id = await sha256Hex(key);
    if (this.#running.has(id)) return true;
    const stored = this.#texts.get(id);
    return stored !== undefined && (await this.#open(id, stored)).outcome !== undefined;
  }

  async #perform(id: string, fingerprint: string, work: () => Promise<Outcome<Value>>): Promise<Outcome<Value>> {
    await this.#store(id, { fingerprint });
    await this.#storage.sync();
    const outcome = await work();
    if (!outcome.ok && mayBeTriedAgain(outcome.failure)) this.#texts.delete(id);
    else await this.#store(id, { fingerprint, outcome });
    return outcome;
  }

  async #replay(id: string, stored: string, fingerprint: string): Promise<Outcome<Value>> {
    const first = await this.#open(id, stored);
    if (!first.outcome) {
      throw new TillerError(
        "outcome_unknown",
        "The first request with this Idempotency-Key was cut short, and may or may not have taken effect. " +
          "Check, then use a new key if it has to be done again.",
      );
    }
    if (first.fingerprint === fingerprint) return first.outcome;
    const message = "This Idempotency-Key was used for a different request, or with another API key. Use a new one.";
    throw new TillerError("invalid_request", message);
  }

  #open(id: string, stored: string): Promise<Replay<Value>> {
    return unseal(this.#env, this.#binding(id), stored);
  }

  async #store(id: string, replay: Replay<Value>): Promise<void> {
    this.#texts.put(id, await seal(this.#env, this.#binding(id), replay), RETENTION_MS);
  }

  #binding(id: string): string {
    return `${this.#owner}/replay/${id}`;
  }
}

/** An HTTP answer as the account object keeps it. */
export interface StoredAnswer {
  status: number;
  headers: [string, string][];
  text: string;
}
