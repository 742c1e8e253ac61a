import type { Caller } from "../../protocol/caller.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { OpenCredential } from "../../protocol/stored-secrets.ts";
import {
  type CredentialChange,
  type CredentialInfo,
  type NewCredential,
  toPlaceholderName,
} from "../../protocol/vault.ts";
import type { Settings } from "../../runtime/env.ts";
import { newId } from "../../runtime/ids.ts";
import type { SealedRecord } from "../../runtime/reseal.ts";
import { seal, unseal } from "../../runtime/sealed.ts";
import { newestFirst, Records, timestamp } from "./records.ts";

const MAX_CREDENTIALS = 5000;

interface StoredCredential extends Omit<CredentialInfo, "placeholder" | "totp_placeholder"> {
  placeholderName: string;
  hasTotp: boolean;
  sealed: string;
}

type Secrets = Pick<OpenCredential, "value" | "totpSecret">;

function describe({ placeholderName, hasTotp, sealed: _, ...info }: StoredCredential): CredentialInfo {
  const totp_placeholder = hasTotp ? `{{totp:${placeholderName}}}` : undefined;
  return { ...info, placeholder: `{{secret:${placeholderName}}}`, totp_placeholder };
}

function mayUse(caller: Caller, id: string): boolean {
  return caller.credentialIds?.includes(id) ?? true;
}

/** Otherwise whoever can edit a credential could send a secret that they never knew to a site of their own. */
function requireSecretsForNewOrigins(stored: StoredCredential, change: CredentialChange): void {
  if (!change.allowed_origins?.some((origin) => !stored.allowed_origins.includes(origin))) return;
  if (change.value === undefined) {
    throw new TillerError("invalid_request", "Adding to allowed_origins requires the value. Send value again.");
  }
  if (stored.hasTotp && change.totp_secret === undefined) {
    const message = "Adding to allowed_origins requires the TOTP secret. Send totp_secret again, or null to remove it.";
    throw new TillerError("invalid_request", message);
  }
}

/** An account's credentials. Its changes await the cipher, so the account object runs them one at a time. */
export class Vault {
  readonly #env: Settings;
  readonly #accountId: string;
  readonly #records: Records<StoredCredential>;

  constructor(env: Settings, storage: DurableObjectStorage, accountId: string) {
    this.#env = env;
    this.#accountId = accountId;
    this.#records = new Records(storage, "v1/credential");
  }

  list(caller: Caller): CredentialInfo[] {
    return newestFirst(this.#records.all().filter(({ id }) => mayUse(caller, id))).map(describe);
  }

  read(caller: Caller, id: string): CredentialInfo {
    return describe(this.#find(caller, id));
  }

  async create(caller: Caller, { name, value, allowed_origins, totp_secret }: NewCredential): Promise<CredentialInfo> {
    if (caller.credentialIds) {
      throw new TillerError("forbidden", "This key is limited to certain credentials. Use one that is not to add any.");
    }
    if (this.#records.all().length >= MAX_CREDENTIALS) {
      throw new TillerError("too_large", `The vault is full at ${MAX_CREDENTIALS} credentials. Delete one first.`);
    }
    const fields = { id: newId("cred"), name, allowed_origins, created_at: timestamp() };
    return this.#store(fields, { value, totpSecret: totp_secret ?? undefined });
  }

  async update(caller: Caller, id: string, change: CredentialChange): Promise<CredentialInfo> {
    const stored = this.#find(caller, id);
    requireSecretsForNewOrigins(stored, change);
    const before = await this.#open(stored);
    const { name = stored.name, allowed_origins = stored.allowed_origins } = change;
    const { value = before.value, totp_secret = before.totpSecret } = change;
    const fields = { id, name, allowed_origins, created_at: stored.created_at };
    return this.#store(fields, { value, totpSecret: totp_secret ?? undefined });
  }

  delete(caller: Caller, id: string): void {
    this.#records.delete(this.#find(caller, id).id);
  }

  requireAll(ids: readonly string[]): void {
    const index = ids.findIndex((id) => !this.#records.get(id));
    if (index < 0) return;
    const message = `credential_ids[${index}] is not the id of a credential. List yours at GET /v1/credentials.`;
    throw new TillerError("not_found", message);
  }

  open(caller: Caller, ids: readonly string[]): Promise<OpenCredential[]> {
    return this.openIfPresent(ids.map((id) => this.#find(caller, id).id));
  }

  openIfPresent(ids: readonly string[]): Promise<OpenCredential[]> {
    const present = [...new Set(ids)].flatMap((id) => this.#records.get(id) ?? []);
    return Promise.all(present.map((stored) => this.#open(stored)));
  }

  sealedRecords(): SealedRecord[] {
    return this.#records.all().map((stored) => ({
      binding: this.#binding(stored.id),
      read: () => stored.sealed,
      write: (sealed) => this.#records.put(stored.id, { ...stored, sealed }),
    }));
  }

  #binding(id: string): string {
    return `${this.#accountId}/credential/${id}`;
  }

  #find(caller: Caller, id: string): StoredCredential {
    const stored = this.#records.get(id);
    if (!stored) {
      throw new TillerError("not_found", "There is no credential with this id. List yours at GET /v1/credentials.");
    }
    if (mayUse(caller, id)) return stored;
    throw new TillerError("forbidden", `This key's credential_ids leave out ${id}. Use a key that may use it.`);
  }

  async #open({ id, placeholderName, allowed_origins, sealed }: StoredCredential): Promise<OpenCredential> {
    const secrets = await unseal<Secrets>(this.#env, this.#binding(id), sealed);
    return { id, placeholderName, allowedOrigins: allowed_origins, ...secrets };
  }

  async #store(
    fields: Pick<StoredCredential, "id" | "name" | "allowed_origins" | "created_at">,
    secrets: Secrets,
  ): Promise<CredentialInfo> {
    const placeholderName = toPlaceholderName(fields.name);
    const twin = this.#records.all().find((other) => other.placeholderName === placeholderName);
    if (twin && twin.id !== fields.id) {
      const clash = `This name gives the placeholder {{secret:${placeholderName}}}, which ${twin.id} has already.`;
      throw new TillerError("invalid_request", `${clash} Choose another name, or update that credential.`);
    }
    const sealed = await seal(this.#env, this.#binding(fields.id), secrets);
    const hasTotp = secrets.totpSecret !== undefined;
    const stored = { ...fields, updated_at: timestamp(), placeholderName, hasTotp, sealed };
    this.#records.put(fields.id, stored);
    return describe(stored);
  }
}
