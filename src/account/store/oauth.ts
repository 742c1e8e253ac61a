import { TextStore } from "../../runtime/text-store.ts";

/** Anyone may register a client. Only so many are kept that no person has let in. */
const MAX_NEW_CLIENTS = 1000;
/** Longer than any request that read a grant just before it was revoked. */
const REVOKED_MS = 60 * 60 * 1000;

/**
 * The OAuth library's records under its own keys: `grant:<account>:<id>` and `token:<account>:<grant>:<hash>` in each
 * account, and `client:<id>` in the default one. It stores tokens as hashes.
 */
export class OAuthRecords {
  readonly #kept: TextStore;
  readonly #newClients: TextStore;

  constructor(storage: DurableObjectStorage) {
    this.#kept = new TextStore(storage, "oauth_v1");
    this.#newClients = new TextStore(storage, "oauth_new_clients_v1");
  }

  get(key: string): string | undefined {
    return this.#kept.get(key) ?? (key.startsWith("client:") ? this.#newClients.get(key) : undefined);
  }

  list(prefix: string): [string, string][] {
    return this.#kept.startingWith(prefix);
  }

  put(key: string, text: string, ttlMs?: number): void {
    const [kind, account, grant] = key.split(":");
    if (kind === "client" && this.#kept.get(key) === undefined) {
      this.#newClients.put(key, text, ttlMs);
      this.#newClients.keepNewest(MAX_NEW_CLIENTS);
    } else if (this.#kept.get(`revoked:${account}:${grant}`) === undefined) this.#kept.put(key, text, ttlMs);
  }

  /** A refresh that is under way writes its grant and a token back, so a revoked grant leaves a mark. */
  delete(key: string): void {
    const [kind, account, grant] = key.split(":");
    this.#kept.delete(key);
    if (kind !== "grant") return;
    this.#kept.put(`revoked:${account}:${grant}`, "", REVOKED_MS);
    for (const [token] of this.list(`token:${account}:${grant}:`)) this.#kept.delete(token);
  }

  /** Takes a client out of the way of further registrations. */
  keepClient(id: string, ttlMs: number): void {
    const text = this.get(`client:${id}`);
    if (text !== undefined) this.#kept.put(`client:${id}`, text, ttlMs);
    this.#newClients.delete(`client:${id}`);
  }
}
