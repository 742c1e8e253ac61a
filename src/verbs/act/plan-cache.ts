// Plans by account, kind of page and instruction template. Keys are digests, so neither instructions nor values are stored.
import { z } from "zod";
import { deleteCache, readCache, writeCache } from "../../account/cache.ts";
import { askAccount } from "../../account/stub.ts";
import type { Instruction } from "../../agent/instruction.ts";
import { type Caller, mayReach } from "../../protocol/caller.ts";
import type { PlanInfo } from "../../protocol/plans.ts";
import { sha256Hex } from "../../runtime/digest.ts";
import type { Env } from "../../runtime/env.ts";
import { logFault } from "../../runtime/log.ts";
import { pagePattern } from "./page-pattern.ts";
import { type Plan, type SavedPlan, savedPlan, toActStep } from "./plan.ts";

const TTL_SECONDS = 30 * 24 * 60 * 60;

/** With `boundTo`, the plan is in a second entry whose key takes in those variables' values. */
const entry = z.object({
  version: z.literal(3),
  boundTo: z.array(z.string()).optional(),
  plan: savedPlan.optional(),
  credentialIds: z.array(z.string()).optional(),
});
type Entry = z.output<typeof entry>;

export class PlanCache {
  readonly #env: Env;
  readonly #caller: Caller;
  readonly #page: string;
  readonly #instruction: Instruction;

  constructor(env: Env, caller: Caller, url: string, instruction: Instruction) {
    this.#env = env;
    this.#caller = caller;
    this.#page = pagePattern(url);
    this.#instruction = instruction;
  }

  async load(): Promise<(SavedPlan & { id: string }) | undefined> {
    const first = await this.#read([]);
    const { id, plan, credentialIds } = first.boundTo ? await this.#read(first.boundTo) : first;
    return plan && mayReach(this.#caller.credentialIds, credentialIds) ? { ...plan, id } : undefined;
  }

  /** Returns the plan's id. It is listed first, so that no plan is in use that cannot be found and dropped. */
  async save({ boundTo, ...plan }: Plan, credentialIds: string[]): Promise<string | undefined> {
    const [id, firstId] = await Promise.all([this.#idOf(boundTo), this.#idOf([])]);
    const { accountId } = this.#caller;
    const dropped = await askAccount(this.#env, accountId, async (account) => {
      if (id !== firstId) await account.forgetPlan(firstId);
      return account.notePlan(this.#describe(id, plan, credentialIds));
    }).catch((error: unknown) => logFault("cache_unavailable", error));
    if (!dropped) return undefined;
    const [isSaved] = await Promise.all([
      this.#write(id, { plan, credentialIds }),
      id !== firstId && this.#write(firstId, { boundTo }),
      ...dropped.map((each) => deleteCache(this.#env, accountId, each)),
    ]);
    if (isSaved) return id;
    await askAccount(this.#env, accountId, (account) => account.forgetPlan(id)).catch(() => undefined);
    return undefined;
  }

  #describe(id: string, { steps }: SavedPlan, credential_ids: string[]): PlanInfo {
    const now = Date.now();
    const actSteps = steps.flatMap((saved) => (saved.given ? [] : toActStep(saved, this.#instruction)));
    return {
      ...{ id, page: this.#page, variables: Object.keys(this.#instruction.values), credential_ids },
      steps: actSteps.map(({ action, role, name }) => ({ action, role, name })),
      created_at: new Date(now).toISOString(),
      expires_at: new Date(now + TTL_SECONDS * 1000).toISOString(),
    };
  }

  async #idOf(boundTo: readonly string[]): Promise<string> {
    const { template, values } = this.#instruction;
    const identity = [this.#caller.accountId, this.#page, template, boundTo.map((name) => [name, values[name]])];
    return `plan_${(await sha256Hex(JSON.stringify(identity))).slice(0, 32)}`;
  }

  /** An entry that cannot be read is a miss. */
  async #read(boundTo: readonly string[]): Promise<Partial<Entry> & { id: string }> {
    const id = await this.#idOf(boundTo);
    const text = await readCache(this.#env, this.#caller.accountId, id);
    try {
      return text === undefined ? { id } : { ...entry.parse(JSON.parse(text)), id };
    } catch {
      return { id };
    }
  }

  #write(id: string, content: Omit<Entry, "version">): Promise<boolean> {
    return writeCache(this.#env, this.#caller.accountId, id, JSON.stringify({ version: 3, ...content }), TTL_SECONDS);
  }
}
