// Plans by account, page and instruction template. Keys are digests, so neither instructions nor values are stored.
import { z } from "zod";
import { readCache, writeCache } from "../../account/cache.ts";
import type { Instruction } from "../../agent/instruction.ts";
import { pageKey } from "../../element/controls.ts";
import { sha256Hex } from "../../runtime/digest.ts";
import type { Env } from "../../runtime/env.ts";
import { type Plan, type SavedStep, savedStep } from "./plan.ts";

const TTL_SECONDS = 30 * 24 * 60 * 60;

/** With `boundTo`, the steps are in a second entry whose key takes in those variables' values. */
const entry = z.object({
  version: z.literal(2),
  boundTo: z.array(z.string()).optional(),
  steps: z.array(savedStep).min(1).optional(),
});
type Entry = z.output<typeof entry>;

export class PlanCache {
  readonly #env: Env;
  readonly #accountId: string;
  readonly #page: string;
  readonly #instruction: Instruction;

  constructor(env: Env, accountId: string, url: string, instruction: Instruction) {
    this.#env = env;
    this.#accountId = accountId;
    this.#page = pageKey(url);
    this.#instruction = instruction;
  }

  async load(): Promise<SavedStep[] | undefined> {
    const first = await this.#read([]);
    return first?.boundTo ? (await this.#read(first.boundTo))?.steps : first?.steps;
  }

  async save({ steps, boundTo }: Plan): Promise<void> {
    await Promise.all([this.#write(boundTo, { steps }), boundTo.length > 0 && this.#write([], { boundTo })]);
  }

  async #key(boundTo: readonly string[]): Promise<string> {
    const { template, values } = this.#instruction;
    const identity = JSON.stringify([
      this.#accountId,
      this.#page,
      template,
      boundTo.map((name) => [name, values[name]]),
    ]);
    return `plan:${await sha256Hex(identity)}`;
  }

  /** An entry that cannot be read is a miss. */
  async #read(boundTo: readonly string[]): Promise<Entry | undefined> {
    const text = await readCache(this.#env, this.#accountId, await this.#key(boundTo));
    try {
      return text === undefined ? undefined : entry.parse(JSON.parse(text));
    } catch {
      return undefined;
    }
  }

  async #write(boundTo: readonly string[], content: Omit<Entry, "version">): Promise<void> {
    const text = JSON.stringify({ version: 2, ...content });
    await writeCache(this.#env, this.#accountId, await this.#key(boundTo), text, TTL_SECONDS);
  }
}
