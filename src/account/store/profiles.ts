import { type Caller, mayReach } from "../../protocol/caller.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { ProfileState } from "../../protocol/stored-secrets.ts";
import { type ProfileInfo, toProfileId } from "../../protocol/vault.ts";
import type { Settings } from "../../runtime/env.ts";
import type { SealedRecord } from "../../runtime/reseal.ts";
import { seal, unseal } from "../../runtime/sealed.ts";
import { TextStore } from "../../runtime/text-store.ts";
import { newestFirst, Records, timestamp } from "./records.ts";

/** Sealing holds several copies at once, in an isolate of 128 MB. */
const MAX_PROFILE_MIB = 8;

type Allowed = Caller["credentialIds"];

function unknownProfile(): TillerError {
  return new TillerError("not_found", "There is no profile with this name. List yours at GET /v1/profiles.");
}

/** An account's saved cookies and local storage, by name. */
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

  async load(name: string, allowed: Allowed): Promise<ProfileState | undefined> {
    const sealed = this.find(name, allowed) && this.#states.get(toProfileId(name));
    return sealed === undefined ? undefined : unseal(this.#env, this.#binding(name), sealed);
  }

  async save(name: string, state: ProfileState, logins: readonly string[]): Promise<void> {
    const bytes = new TextEncoder().encode(JSON.stringify(state)).length;
    if (bytes > MAX_PROFILE_MIB * 2 ** 20) {
      const message = `The profile is larger than ${MAX_PROFILE_MIB} MiB, so its last save stands. Use one for each site.`;
      throw new TillerError("too_large", message);
    }
    // Throws under a wrong vault key, which must not replace what the right one can still open.
    await this.load(name, null);
    const id = toProfileId(name);
    this.#states.put(id, await seal(this.#env, this.#binding(name), state));
    const earlier = this.#records.get(id);
    const credential_ids = [...new Set([...(earlier?.credential_ids ?? []), ...logins])];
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
