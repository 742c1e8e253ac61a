import type { IssuedKey, KeyInfo, NewKey } from "../../protocol/accounts.ts";
import { TillerError } from "../../protocol/errors.ts";
import { sha256Hex } from "../../runtime/digest.ts";
import { keyIdOfHash, newKeyText } from "../key-format.ts";
import { newestFirst, Records, timestamp } from "./records.ts";

const MAX_KEYS = 1000;

/** An account's API keys, each kept as its SHA-256. A key is random, so its hash needs no salt or stretching. */
export class Keys {
  readonly #accountId: string;
  readonly #records: Records<{ hash: string; info: KeyInfo }>;

  constructor(storage: DurableObjectStorage, accountId: string) {
    this.#accountId = accountId;
    this.#records = new Records(storage, "v1/key");
  }

  async issue({ name, scopes, credential_ids = null }: NewKey): Promise<IssuedKey> {
    const key = newKeyText(this.#accountId);
    const hash = await sha256Hex(key);
    if (this.#records.all().length >= MAX_KEYS) {
      throw new TillerError("too_large", `An account may have ${MAX_KEYS} keys. Revoke one first.`);
    }
    const info = { id: keyIdOfHash(hash), name, scopes, credential_ids, created_at: timestamp() };
    this.#records.put(info.id, { hash, info });
    return { ...info, key };
  }

  list(): KeyInfo[] {
    return newestFirst(this.#records.all().map(({ info }) => info));
  }

  has(id: string): boolean {
    return this.#records.get(id) !== undefined;
  }

  withHash(hash: string): KeyInfo | undefined {
    const stored = this.#records.get(keyIdOfHash(hash));
    return stored?.hash === hash ? stored.info : undefined;
  }

  revoke(id: string): void {
    if (!this.has(id)) throw new TillerError("not_found", "There is no key with this id. List yours at GET /v1/keys.");
    this.#records.delete(id);
  }
}
