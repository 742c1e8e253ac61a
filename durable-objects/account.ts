import { DurableObject } from "cloudflare:workers";
import PQueue from "p-queue";
import { IdempotentAnswers, type StoredAnswer } from "../src/account/idempotent-answers.ts";
import type { QuotaBlock, SessionReport } from "../src/account/lease.ts";
import type { ChangeOrigin } from "../src/account/profile-changes.ts";
import type { Access, AccountRpc, RateGrant } from "../src/account/rpc.ts";
import { Keys } from "../src/account/store/keys.ts";
import { Ledger } from "../src/account/store/ledger.ts";
import { OAuthRecords } from "../src/account/store/oauth.ts";
import { Plans } from "../src/account/store/plans.ts";
import { Profiles } from "../src/account/store/profiles.ts";
import { takeRate } from "../src/account/store/rate-window.ts";
import { Settings } from "../src/account/store/settings.ts";
import { Vault } from "../src/account/store/vault.ts";
import type { DailyTallies } from "../src/account/tally.ts";
import type {
  AccountChange,
  AccountEntry,
  AccountInfo,
  IssuedKey,
  KeyInfo,
  NewAccount,
  NewKey,
} from "../src/protocol/accounts.ts";
import type { Caller } from "../src/protocol/caller.ts";
import type { Listing, ListingQuery } from "../src/protocol/listing.ts";
import type { PlanInfo } from "../src/protocol/plans.ts";
import type { BrowserInfo } from "../src/protocol/session.ts";
import type { OpenCredential, ProfileState } from "../src/protocol/stored-secrets.ts";
import type {
  CredentialChange,
  CredentialInfo,
  NewCredential,
  ProfileInfo,
  RotationCount,
} from "../src/protocol/vault.ts";
import { Collection } from "../src/runtime/collection.ts";
import type { Env } from "../src/runtime/env.ts";
import { attempt, type Outcome, unwrap } from "../src/runtime/outcome.ts";
import { reseal } from "../src/runtime/reseal.ts";
import { TextStore } from "../src/runtime/text-store.ts";

const MAX_PLANS = 2000;
/** A plan has two entries at most. */
const MAX_CACHE_ENTRIES = 2 * MAX_PLANS;

/** One for each account, named by its id. Any made-up key can wake one, so waking stores nothing. */
export class Account extends DurableObject<Env> implements AccountRpc {
  readonly #id = this.ctx.id.name as string;
  readonly #settings = new Settings(this.ctx.storage, this.#id);
  readonly #keys = new Keys(this.ctx.storage, this.#id);
  readonly #vault = new Vault(this.env, this.ctx.storage, this.#id);
  readonly #profiles = new Profiles(this.env, this.ctx.storage, this.#id);
  readonly #cache = new TextStore(this.ctx.storage, "cache_v1");
  readonly #idempotentAnswers = new IdempotentAnswers<StoredAnswer>(this.env, this.ctx.storage, this.#id);
  readonly #sealedChanges = new PQueue({ concurrency: 1 });
  #openLedger: Ledger | undefined;

  get #ledger(): Ledger {
    this.#openLedger ??= new Ledger(this.ctx.storage);
    return this.#openLedger;
  }

  get #plans(): Plans {
    return new Plans(this.ctx.storage);
  }

  /** A made-up token can name any account, and reading would make the tables. */
  get #oauth(): OAuthRecords | undefined {
    return this.#settings.exists ? new OAuthRecords(this.ctx.storage) : undefined;
  }

  /** Used in the default account only. */
  get #directory(): Collection<AccountEntry> {
    return new Collection(this.ctx.storage.sql, "accounts");
  }

  /** A change to sealed records awaits the cipher between its read and its write, so they go one at a time. */
  #inTurn<Value>(change: () => Value | Promise<Value>): Promise<Outcome<Value>> {
    return this.#sealedChanges.add(() => attempt(change));
  }

  create(account: NewAccount): AccountInfo {
    return this.#settings.create(account);
  }

  describe(): Promise<Outcome<AccountInfo>> {
    return attempt(() => this.#settings.read());
  }

  update(change: AccountChange): Promise<Outcome<AccountInfo>> {
    return attempt(() => this.#settings.update(change));
  }

  enterAccount(entry: AccountEntry): void {
    this.#directory.put(entry);
  }

  listAccounts(query: ListingQuery): Promise<Outcome<Listing<AccountEntry>>> {
    return attempt(() => this.#directory.list(query));
  }

  removeAccount(id: string): void {
    this.#directory.delete(id);
  }

  async erase(): Promise<void> {
    await this.#sealedChanges.add(() => this.ctx.storage.deleteAll());
    this.#openLedger = undefined;
  }

  access(keyHash: string | undefined): Access {
    const { suspended, limits } = this.#settings.current;
    const key = keyHash === undefined ? undefined : this.#keys.withHash(keyHash);
    return { key, suspended, requestsPerMinute: limits.requests_per_minute };
  }

  issueKey(key: NewKey): Promise<Outcome<IssuedKey>> {
    return attempt(() => {
      this.#settings.read();
      this.#vault.requireAll(key.credential_ids ?? []);
      return this.#keys.issue(key);
    });
  }

  listKeys(): KeyInfo[] {
    return this.#keys.list();
  }

  revokeKey(id: string): Promise<Outcome<void>> {
    return attempt(() => this.#keys.revoke(id));
  }

  keyIsLive(id: string): boolean {
    return this.#keys.has(id) && !this.#settings.current.suspended;
  }

  readOAuth(key: string): string | undefined {
    return this.#oauth?.get(key);
  }

  listOAuth(prefix: string): [string, string][] {
    return this.#oauth?.list(prefix) ?? [];
  }

  writeOAuth(key: string, text: string, ttlMs: number | undefined): void {
    this.#oauth?.put(key, text, ttlMs);
  }

  deleteOAuth(key: string): void {
    this.#oauth?.delete(key);
  }

  keepOAuthClient(id: string, ttlMs: number): void {
    this.#oauth?.keepClient(id, ttlMs);
  }

  takeRate(limit: number, wanted: number): RateGrant {
    return takeRate(this.ctx.storage.kv, limit, wanted);
  }

  /** `work` runs in the calling Worker. If that Worker is lost, it rejects, and the outcome stays unknown. */
  once(key: string, fingerprint: string, work: () => Promise<Outcome<StoredAnswer>>): Promise<Outcome<StoredAnswer>> {
    return attempt(async () => unwrap(await this.#idempotentAnswers.once(key, fingerprint, () => work())));
  }

  admitSession(
    info: BrowserInfo,
    profile: string | undefined,
    needsProfileAlone: boolean,
  ): Promise<Outcome<QuotaBlock>> {
    return attempt(() => {
      const { limits } = this.#settings.requireActive();
      return this.#ledger.admit(limits, info, profile, needsProfileAlone);
    });
  }

  reportSession(report: SessionReport): QuotaBlock {
    return this.#ledger.report(this.#settings.current.limits, report);
  }

  quotaHoldersBesides(id: string): string[] {
    return this.#ledger.holdersBesides(id);
  }

  requireQuota(): Promise<Outcome<void>> {
    return attempt(() => this.#ledger.requireQuota(this.#settings.current.limits));
  }

  storedSessionIds(): string[] {
    return this.#ledger.storedSessionIds();
  }

  forgetSession(id: string): void {
    this.#ledger.forget(id);
  }

  listSessions(): BrowserInfo[] {
    return this.#ledger.sessions();
  }

  usage(from: string, to: string): DailyTallies {
    return this.#ledger.usage(from, to);
  }

  createCredential(caller: Caller, credential: NewCredential): Promise<Outcome<CredentialInfo>> {
    return this.#inTurn(() => {
      this.#settings.requireActive();
      return this.#vault.create(caller, credential);
    });
  }

  listCredentials(caller: Caller): CredentialInfo[] {
    return this.#vault.list(caller);
  }

  readCredential(caller: Caller, id: string): Promise<Outcome<CredentialInfo>> {
    return attempt(() => this.#vault.read(caller, id));
  }

  updateCredential(caller: Caller, id: string, change: CredentialChange): Promise<Outcome<CredentialInfo>> {
    return this.#inTurn(() => this.#vault.update(caller, id, change));
  }

  deleteCredential(caller: Caller, id: string): Promise<Outcome<void>> {
    return this.#inTurn(() => this.#vault.delete(caller, id));
  }

  openCredentials(caller: Caller, ids: readonly string[]): Promise<Outcome<OpenCredential[]>> {
    return attempt(() => this.#vault.open(caller, ids));
  }

  openCredentialsIfPresent(ids: readonly string[]): Promise<Outcome<OpenCredential[]>> {
    return attempt(() => this.#vault.openIfPresent(ids));
  }

  listProfiles(caller: Caller): ProfileInfo[] {
    return this.#profiles.list(caller.credentialIds);
  }

  readProfile(caller: Caller, name: string): Promise<Outcome<ProfileInfo>> {
    return attempt(() => this.#profiles.read(name, caller.credentialIds));
  }

  findProfile(name: string, allowed: Caller["credentialIds"]): Promise<Outcome<ProfileInfo | undefined>> {
    return attempt(() => this.#profiles.find(name, allowed));
  }

  loadProfile(name: string, allowed: Caller["credentialIds"] = null): Promise<Outcome<ProfileState | undefined>> {
    return this.#inTurn(() => this.#profiles.load(name, allowed));
  }

  saveProfile(
    name: string,
    changed: ProfileState,
    logins: readonly string[] = [],
    origin?: ChangeOrigin,
  ): Promise<Outcome<void>> {
    return this.#inTurn(() => this.#profiles.save(name, changed, logins, origin));
  }

  deleteProfile(caller: Caller, name: string): Promise<Outcome<void>> {
    return this.#inTurn(() => this.#profiles.delete(name, caller.credentialIds));
  }

  rotateVaultKey(): Promise<Outcome<RotationCount>> {
    return this.#inTurn(() => reseal(this.env, [...this.#vault.sealedRecords(), ...this.#profiles.sealedRecords()]));
  }

  notePlan(plan: PlanInfo): string[] {
    return this.#plans.note(plan, MAX_PLANS);
  }

  listPlans(caller: Caller, query: ListingQuery): Promise<Outcome<Listing<PlanInfo>>> {
    return attempt(() => this.#plans.list(query, caller.credentialIds));
  }

  readPlan(caller: Caller, id: string): Promise<Outcome<PlanInfo>> {
    return attempt(() => this.#plans.read(id, caller.credentialIds));
  }

  forgetPlan(id: string): void {
    this.#plans.delete(id);
  }

  readCache(key: string): string | undefined {
    return this.#cache.get(key);
  }

  writeCache(key: string, value: string, ttlSeconds: number): void {
    this.#cache.put(key, value, ttlSeconds * 1000);
    this.#cache.keepNewest(MAX_CACHE_ENTRIES);
  }

  deleteCache(key: string): void {
    this.#cache.delete(key);
  }
}
