import { hasCode } from "../protocol/errors.ts";
import type { RotationCount } from "../protocol/vault.ts";
import type { Settings } from "./env.ts";
import { isUnderOldKey, seal, unseal } from "./sealed.ts";

export interface SealedRecord {
  binding: string;
  read(): string;
  write(sealed: string): void;
}

export interface HoldsSealedRecords {
  rotateVaultKey(): Promise<RotationCount>;
}

/** Moves records to the present vault key, one at a time, since a profile can be large. */
export async function reseal(env: Settings, records: SealedRecord[]): Promise<RotationCount> {
  const count = { resealed: 0, unreadable: 0 };
  for (const { binding, read, write } of records) {
    const sealed = read();
    if (!(await isUnderOldKey(env, sealed))) continue;
    try {
      write(await seal(env, binding, await unseal(env, binding, sealed)));
      count.resealed++;
    } catch (error) {
      if (!hasCode(error, "unavailable")) throw error;
      count.unreadable++;
    }
  }
  return count;
}
