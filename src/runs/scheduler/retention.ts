// Deletes what an account has asked not to keep: ended runs past `retention_days`, or everything.
import type { FileStore } from "../../files/file-store.ts";
import { deleteAllBytes, fileKey } from "../../files/files.ts";
import type { StorageLimits } from "../../protocol/accounts.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { Env } from "../../runtime/env.ts";
import type { RunRecord } from "../records.ts";
import type { RunStore } from "./run-store.ts";

const LIMITS_KEY = "v1/limits";
const ERASED_KEY = "v1/erased";
const DAY_MS = 24 * 60 * 60 * 1000;
/** The most Workflow instances that one call deletes. */
const BATCH = 100;
const RETRY_MS = 60_000;

export class Retention {
  readonly #env: Env;
  readonly #storage: DurableObjectStorage;
  readonly #runs: RunStore;
  readonly #files: FileStore;
  /** Set while a sweep is under way, and left if it fails. */
  #notBefore = 0;

  constructor(env: Env, storage: DurableObjectStorage, runs: RunStore, files: FileStore) {
    this.#env = env;
    this.#storage = storage;
    this.#runs = runs;
    this.#files = files;
  }

  get limits(): StorageLimits {
    return this.#storage.kv.get(LIMITS_KEY) ?? { retention_days: null, storage_bytes: null };
  }

  set limits(limits: StorageLimits) {
    this.#storage.kv.put(LIMITS_KEY, limits);
  }

  /** When `sweep` next has something to do. */
  get dueAt(): number {
    const [oldest] = this.limits.retention_days === null ? [] : this.#runs.oldestEnded(1);
    return oldest ? Math.max(this.#expiry(oldest), this.#notBefore) : Number.POSITIVE_INFINITY;
  }

  /** A run's record goes after its files, so a sweep that is cut short is done again. */
  async sweep(): Promise<void> {
    this.#notBefore = Date.now() + RETRY_MS;
    const expired = this.#runs.oldestEnded(BATCH).filter((run) => this.#expiry(run) <= Date.now());
    for (const run of expired)
      await this.#deleteFiles(
        run,
        run.files.map(({ id }) => id),
      );
    await this.#drop(expired);
    this.#notBefore = 0;
  }

  /** Its downloads stay. */
  async removeRun(id: string): Promise<void> {
    const run = this.#runs.get(id);
    if (!run.browserReleased)
      throw new TillerError("conflict", "This run has not ended. Cancel it, or wait for it, and then delete it.");
    await this.#deleteFiles(run, []);
    this.#runs.drop(id);
  }

  /** Work that was under way when the account was deleted must leave nothing behind. */
  requireAccount(): void {
    if (this.#storage.kv.get(ERASED_KEY)) throw new TillerError("not_found", "This account has been deleted.");
  }

  /** Leaves only empty tables, and the mark that `requireAccount` reads. */
  async erase(accountId: string): Promise<void> {
    const { kv, sql } = this.#storage;
    kv.put(ERASED_KEY, true);
    for (let runs = this.#runs.some(BATCH); runs.length > 0; runs = this.#runs.some(BATCH)) await this.#drop(runs);
    const tables =
      "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*'";
    for (const { name } of sql.exec<{ name: string }>(tables).toArray()) sql.exec(`DELETE FROM ${name}`);
    for (const [key] of [...kv.list()]) if (key !== ERASED_KEY) kv.delete(key);
    await deleteAllBytes(this.#env, accountId);
  }

  /** The pictures of its trace, and these. */
  async #deleteFiles({ screenshots = [], principal }: RunRecord, others: string[]): Promise<void> {
    for (const id of [...screenshots, ...others]) {
      await this.#env.FILES.delete(fileKey(principal.accountId, id));
      this.#files.remove(id);
    }
  }

  #expiry({ finished_at }: RunRecord): number {
    return Date.parse(finished_at ?? "") + (this.limits.retention_days ?? Number.POSITIVE_INFINITY) * DAY_MS;
  }

  /** The Workflow engine keeps a copy of each step's result. */
  async #drop(runs: RunRecord[]): Promise<void> {
    const started = runs.filter(({ started_at }) => started_at).map(({ id }) => id);
    if (started.length > 0) await this.#env.RUNS.deleteBatch(started);
    for (const { id } of runs) this.#runs.drop(id);
  }
}
