import type { AccountChange, AccountInfo, AccountLimits, NewAccount } from "../../protocol/accounts.ts";
import { TillerError } from "../../protocol/errors.ts";
import { DEFAULT_ACCOUNT, suspendedAccount, unknownAccount } from "../stub.ts";
import { Records, timestamp } from "./records.ts";

const NO_LIMITS: AccountLimits = {
  max_sessions: null,
  requests_per_minute: null,
  monthly_requests: null,
  retention_days: null,
  storage_bytes: null,
};

/** What the operator has said of an account. The default account exists without being made. */
export class Settings {
  readonly #id: string;
  readonly #records: Records<AccountInfo>;

  constructor(storage: DurableObjectStorage, accountId: string) {
    this.#id = accountId;
    this.#records = new Records(storage, "v1/account");
  }

  get current(): AccountInfo {
    const stored = this.#records.get(this.#id);
    return { id: this.#id, name: "Default", suspended: false, ...stored, limits: { ...NO_LIMITS, ...stored?.limits } };
  }

  get exists(): boolean {
    return this.#id === DEFAULT_ACCOUNT || this.#records.get(this.#id) !== undefined;
  }

  /** Like `current`, for an id that nobody has vouched for. */
  read(): AccountInfo {
    if (!this.exists) throw unknownAccount();
    return this.current;
  }

  /** Other isolates go on taking the keys of a suspended or deleted account for a few seconds. */
  requireActive(): AccountInfo {
    const info = this.read();
    if (info.suspended) throw suspendedAccount();
    return info;
  }

  create({ name, limits }: NewAccount): AccountInfo {
    return this.#put({ ...this.current, name, limits: { ...NO_LIMITS, ...limits }, created_at: timestamp() });
  }

  update(change: AccountChange): AccountInfo {
    const before = this.read();
    if (change.suspended && this.#id === DEFAULT_ACCOUNT) {
      throw new TillerError(
        "invalid_request",
        "suspended: the default account is the operator's own. Revoke its keys.",
      );
    }
    return this.#put({ ...before, ...change, limits: { ...before.limits, ...change.limits } });
  }

  #put(info: AccountInfo): AccountInfo {
    this.#records.put(this.#id, info);
    return info;
  }
}
