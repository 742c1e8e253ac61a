import { type Caller, mayReach, unionOf } from "../../protocol/caller.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { ProfileState } from "../../protocol/stored-secrets.ts";
import { type ProfileInfo, toProfileId } from "../../protocol/vault.ts";
import type { Settings } from "../../runtime/env.ts";
import type { SealedRecord } from "../../runtime/reseal.ts";
import { seal, unseal } from "../../runtime/sealed.ts";
import { TextStore } from "../../runtime/text-store.ts";
import {
  type ChangeOrigin,
  emptyProfile,
  mergeProfile,
  requireProfileRoom,
  type StoredProfile,
} from "../profile-changes.ts";
import { newestFirst, Records, timestamp } from "./records.ts";

type Allowed = Caller["credentialIds"];

function unknownProfile(): TillerError {
  return new TillerError("not_found", "There is no profile with this name. List yours at GET /v1/profiles.");
}

/** An account's saved cookies and site storage, by name. */
export class Profiles {
  readonly #env: Settings;
  readonly #accountId: string;
  readonly #records: Records<ProfileInfo>;
  readonly #states: TextStore;

  constructor(env: Settings, storage: DurableObjectStorage, accountId: string) {
    this.#env = env;
    this.#accountId = accountId;
    this.#records = new Records(storage, "v1/profile");
    this.#states = new TextStore(storage, "profile_states_v1");
  }

  list(allowed: Allowed): ProfileInfo[] {
    return newestFirst(this.#records.all()).filter((info) => mayReach(allowed, info.credential_ids));
  }

  /** Undefined if the name is free. */
  find(name: string, allowed: Allowed): ProfileInfo | undefined {
    const info = this.#records.get(toProfileId(name));
    if (mayReach(allowed, info?.credential_ids)) return info;
    throw unknownProfile();
  }

  read(name: string, allowed: Allowed): ProfileInfo {
    const info = this.find(name, allowed);
    if (info) return info;
    throw unknownProfile();
  }

  async #open(name: string): Promise<StoredProfile | undefined> {
    const sealed = this.#states.get(toProfileId(name));
    return sealed === undefined ? undefined : unseal(this.#env, this.#binding(name), sealed);
  }

  async load(name: string, allowed: Allowed): Promise<ProfileState | undefined> {
    const stored = this.find(name, allowed) && (await this.#open(name));
    return stored && ({ ...stored, claims: undefined } as ProfileState);
  }

  async save(name: string, changed: ProfileState, logins: readonly string[], origin?: ChangeOrigin): Promise<void> {
    // Throws under a wrong vault key, which must not replace what the right one can still open.
    const { claims, ...state } = mergeProfile((await this.#open(name)) ?? emptyProfile(), changed, origin);
    const bytes = requireProfileRoom(state);
    const id = toProfileId(name);
    this.#states.put(id, await seal(this.#env, this.#binding(name), { ...state, claims }));
    const earlier = this.#records.get(id);
    const credential_ids = unionOf(earlier?.credential_ids, logins);
    this.#records.put(id, {
      name,
      created_at: timestamp(),
      ...earlier,
      bytes,
      credential_ids,
      updated_at: timestamp(),
    });
  }

  delete(name: string, allowed: Allowed): void {
    const id = toProfileId(this.read(name, allowed).name);
    this.#records.delete(id);
    this.#states.delete(id);
  }

  sealedRecords(): SealedRecord[] {
    return this.#records.all().map(({ name }) => ({
      binding: this.#binding(name),
      read: () => this.#states.get(toProfileId(name)) ?? "",
      write: (sealed) => this.#states.put(toProfileId(name), sealed),
    }));
  }

  #binding(name: string): string {
    return `${this.#accountId}/profile/${toProfileId(name)}`;
  }
}
