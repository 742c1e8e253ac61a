// What the Worker and the other objects may ask of an account's object.

import type {
  AccountChange,
  AccountEntry,
  AccountInfo,
  IssuedKey,
  KeyInfo,
  NewAccount,
  NewKey,
} from "../protocol/accounts.ts";
import type { Caller } from "../protocol/caller.ts";
import type { Listing, ListingQuery } from "../protocol/listing.ts";
import type { PlanInfo } from "../protocol/plans.ts";
import type { BrowserInfo } from "../protocol/session.ts";
import type { OpenCredential, ProfileState } from "../protocol/stored-secrets.ts";
import type { CredentialChange, CredentialInfo, NewCredential, ProfileInfo, RotationCount } from "../protocol/vault.ts";
import type { Outcome } from "../runtime/outcome.ts";
import type { StoredAnswer } from "./idempotent-answers.ts";
import type { QuotaBlock, SessionReport } from "./lease.ts";
import type { ChangeOrigin } from "./profile-changes.ts";
import type { DailyTallies } from "./tally.ts";

export interface Access {
  /** Absent when no hash was given, or no key has it. */
  key?: KeyInfo;
  suspended: boolean;
  requestsPerMinute: number | null;
}

export interface RateGrant {
  granted: number;
  /** What is left of the limit after this grant. */
  remaining: number;
  /** When nothing was granted: how long until something can be. */
  waitMs: number;
}

export interface AccountRpc {
  create(account: NewAccount): AccountInfo;
  describe(): Promise<Outcome<AccountInfo>>;
  update(change: AccountChange): Promise<Outcome<AccountInfo>>;
  enterAccount(entry: AccountEntry): void;
  listAccounts(query: ListingQuery): Promise<Outcome<Listing<AccountEntry>>>;
  removeAccount(id: string): void;
  erase(): Promise<void>;
  access(keyHash: string | undefined): Access;
  issueKey(key: NewKey): Promise<Outcome<IssuedKey>>;
  listKeys(): KeyInfo[];
  revokeKey(id: string): Promise<Outcome<void>>;
  keyIsLive(id: string): boolean;
  readOAuth(key: string): string | undefined;
  listOAuth(prefix: string): [string, string][];
  writeOAuth(key: string, text: string, ttlMs: number | undefined): void;
  deleteOAuth(key: string): void;
  keepOAuthClient(id: string, ttlMs: number): void;
  takeRate(limit: number, wanted: number): RateGrant;
  once(key: string, fingerprint: string, work: () => Promise<Outcome<StoredAnswer>>): Promise<Outcome<StoredAnswer>>;
  admitSession(
    info: BrowserInfo,
    profile: string | undefined,
    needsProfileAlone: boolean,
  ): Promise<Outcome<QuotaBlock>>;
  reportSession(report: SessionReport): QuotaBlock;
  quotaHoldersBesides(id: string): string[];
  requireQuota(): Promise<Outcome<void>>;
  storedSessionIds(): string[];
  forgetSession(id: string): void;
  listSessions(): BrowserInfo[];
  usage(from: string, to: string): DailyTallies;
  createCredential(caller: Caller, credential: NewCredential): Promise<Outcome<CredentialInfo>>;
  listCredentials(caller: Caller): CredentialInfo[];
  readCredential(caller: Caller, id: string): Promise<Outcome<CredentialInfo>>;
  updateCredential(caller: Caller, id: string, change: CredentialChange): Promise<Outcome<CredentialInfo>>;
  deleteCredential(caller: Caller, id: string): Promise<Outcome<void>>;
  openCredentials(caller: Caller, ids: readonly string[]): Promise<Outcome<OpenCredential[]>>;
  openCredentialsIfPresent(ids: readonly string[]): Promise<Outcome<OpenCredential[]>>;
  listProfiles(caller: Caller): ProfileInfo[];
  readProfile(caller: Caller, name: string): Promise<Outcome<ProfileInfo>>;
  findProfile(name: string, allowed: Caller["credentialIds"]): Promise<Outcome<ProfileInfo | undefined>>;
  loadProfile(name: string, allowed?: Caller["credentialIds"]): Promise<Outcome<ProfileState | undefined>>;
  saveProfile(
    name: string,
    changed: ProfileState,
    logins?: readonly string[],
    origin?: ChangeOrigin,
  ): Promise<Outcome<void>>;
  deleteProfile(caller: Caller, name: string): Promise<Outcome<void>>;
  rotateVaultKey(): Promise<Outcome<RotationCount>>;
  /** Returns the ids of the plans that had to make room. */
  notePlan(plan: PlanInfo): string[];
  listPlans(caller: Caller, query: ListingQuery): Promise<Outcome<Listing<PlanInfo>>>;
  readPlan(caller: Caller, id: string): Promise<Outcome<PlanInfo>>;
  forgetPlan(id: string): void;
  readCache(key: string): string | undefined;
  writeCache(key: string, value: string, ttlSeconds: number): void;
  deleteCache(key: string): void;
}
