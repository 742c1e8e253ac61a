import { TillerError } from "../protocol/errors.ts";
import { within } from "../runtime/deadline.ts";
import type { EnvWith, Stub } from "../runtime/env.ts";
import { wasReset } from "../runtime/outcome.ts";
import type { AccountRpc } from "./rpc.ts";

/** The operator's own account. Its object also holds the list of all the others. */
export const DEFAULT_ACCOUNT = "default";

export function unknownAccount(): TillerError {
  return new TillerError("not_found", "There is no account with this id. List them at GET /v1/accounts.");
}

export function suspendedAccount(): TillerError {
  return new TillerError("forbidden", "This account is suspended. Ask the operator to restore it.");
}

export type AccountStub = Stub<AccountRpc>;

/** Take a new stub for each call: one that has thrown stays broken. */
export function accountStub(env: EnvWith<"ACCOUNTS">, accountId: string): AccountStub {
  return env.ACCOUNTS.getByName(accountId) as unknown as AccountStub;
}

const ANSWER_MS = 10_000;

/** For a call that is safe to repeat: it is made once more if the object was reset under it, as at every deploy. */
export async function askAccount<Value>(
  env: EnvWith<"ACCOUNTS">,
  accountId: string,
  question: (account: AccountStub) => Promise<Value>,
): Promise<Value> {
  const ask = (): Promise<Value> => question(accountStub(env, accountId));
  const answering = ask().catch((error) => (wasReset(error) ? ask() : Promise.reject(error)));
  const answer = await within(ANSWER_MS, Promise.all([answering]));
  if (answer) return answer[0];
  throw new TillerError("unavailable", "The account's storage is not answering. Try again.", { retry_after: 1 });
}
