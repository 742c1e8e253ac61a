// The OAuth library asks for Workers KV. It is given the accounts' objects: a revocation then holds everywhere at once,
// a deleted account takes its grants with it, and there is no namespace to create.
import { forgetAccess } from "../../account/access.ts";
import { askAccount, DEFAULT_ACCOUNT } from "../../account/stub.ts";
import type { EnvWith } from "../../runtime/env.ts";

const ownerOf = (key: string): string => /^(?:grant|token):(acct_[\da-f]{32}):/.exec(key)?.[1] ?? DEFAULT_ACCOUNT;

function timeToLive({ expirationTtl, expiration }: KVNamespacePutOptions): number | undefined {
  if (expiration !== undefined) return expiration * 1000 - Date.now();
  return expirationTtl === undefined ? undefined : expirationTtl * 1000;
}

/** The part of KV's interface that the library uses. It lasts one request. */
export class AccountStorage {
  readonly #env: EnvWith<"ACCOUNTS">;
  /** The library reads each key that it has listed, which would be a trip for each. */
  #listed = new Map<string, string>();

  constructor(env: EnvWith<"ACCOUNTS">) {
    this.#env = env;
  }

  async get(key: string, options?: { type: "json" }): Promise<unknown> {
    const text = this.#listed.get(key) ?? (await askAccount(this.#env, ownerOf(key), (owner) => owner.readOAuth(key)));
    if (text === undefined) return null;
    return options?.type === "json" ? JSON.parse(text) : text;
  }

  async list({ prefix }: { prefix: string }): Promise<{ keys: { name: string }[]; list_complete: true }> {
    this.#listed = new Map(await askAccount(this.#env, ownerOf(prefix), (owner) => owner.listOAuth(prefix)));
    return { keys: Array.from(this.#listed.keys(), (name) => ({ name })), list_complete: true };
  }

  async put(key: string, text: string, options: KVNamespacePutOptions = {}): Promise<void> {
    this.#listed.delete(key);
    await askAccount(this.#env, ownerOf(key), (owner) => owner.writeOAuth(key, text, timeToLive(options)));
  }

  async delete(key: string): Promise<void> {
    this.#listed.delete(key);
    await askAccount(this.#env, ownerOf(key), (owner) => owner.deleteOAuth(key));
    forgetAccess(ownerOf(key));
  }
}
