// A key is `bb_<account>_<192 random bits>`. It names its account so that one object can check it, with no directory.
import { DEFAULT_ACCOUNT } from "./stub.ts";

export const OPERATOR_KEY_ID = "operator";

export function newKeyText(accountId: string): string {
  return `bb_${accountId.replace(/^acct_/, "")}_${crypto.getRandomValues(new Uint8Array(24)).toHex()}`;
}

export function accountOfKey(text: string): string | undefined {
  const account = /^bb_(default|[\da-f]{32})_[\da-f]{48}$/.exec(text)?.[1];
  return account === undefined || account === DEFAULT_ACCOUNT ? account : `acct_${account}`;
}

/** An OAuth token is `<account id>:<grant>:<secret>`. */
export function accountOfToken(text: string): string | undefined {
  return /^(default|acct_[\da-f]{32}):[\w-]+:[\w-]+$/.exec(text)?.[1];
}

export function keyIdOfHash(hash: string): string {
  return `key_${hash.slice(0, 32)}`;
}
