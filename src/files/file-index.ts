import type { Caller } from "../protocol/caller.ts";
import type { FileInfo } from "../protocol/files.ts";
import type { Listing, ListingQuery } from "../protocol/listing.ts";
import type { EnvWith, Stub } from "../runtime/env.ts";
import type { Outcome } from "../runtime/outcome.ts";

/** The part of the Workspace object that lists an account's files. */
export interface FileIndex {
  addFile(info: FileInfo): Promise<Outcome<void>>;
  getFile(id: string): FileInfo | undefined;
  listFiles(query: ListingQuery, allowed: Caller["credentialIds"]): Promise<Outcome<Listing<FileInfo>>>;
  removeFile(id: string): void;
  storedBytes(): number;
}

export function fileIndexOf(env: EnvWith<"WORKSPACES">, accountId: string): Stub<FileIndex> {
  return env.WORKSPACES.getByName(accountId) as unknown as Stub<FileIndex>;
}
