import type { FileInfo } from "../protocol/files.ts";
import type { Listing, ListingQuery } from "../protocol/listing.ts";
import type { EnvWith, Stub } from "../runtime/env.ts";
import type { Outcome } from "../runtime/outcome.ts";

/** The part of the Workspace object that lists an account's files. */
export interface FileIndex {
  addFile(info: FileInfo): void;
  getFile(id: string): FileInfo | undefined;
  listFiles(query: ListingQuery): Promise<Outcome<Listing<FileInfo>>>;
  removeFile(id: string): void;
}

export function fileIndexOf(env: EnvWith<"WORKSPACES">, accountId: string): Stub<FileIndex> {
  return env.WORKSPACES.getByName(accountId) as unknown as Stub<FileIndex>;
}
