import type { Caller } from "../protocol/caller.ts";
import { TillerError } from "../protocol/errors.ts";
import type { FileInfo } from "../protocol/files.ts";
import type { Listing, ListingQuery } from "../protocol/listing.ts";
import { Collection, field } from "../runtime/collection.ts";

const TOTAL_KEY = "v1/stored-bytes";

/** The entries of an account's files, and what they add up to. Every method is synchronous, and so a transaction. */
export class FileStore {
  readonly #storage: DurableObjectStorage;
  readonly #records: Collection<FileInfo>;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
    this.#records = new Collection(storage.sql, "files");
  }

  get bytes(): number {
    const { kv, sql } = this.#storage;
    const sum = `SELECT total(${field("bytes")}) AS bytes FROM files`;
    return kv.get<number>(TOTAL_KEY) ?? sql.exec<{ bytes: number }>(sum).one().bytes;
  }

  add(info: FileInfo, limit: number | null): void {
    const others = this.bytes - (this.get(info.id)?.bytes ?? 0);
    if (limit !== null && others + info.bytes > limit) {
      throw new TillerError(
        "quota_exceeded",
        `This file's ${info.bytes} bytes do not fit: the account holds ${others} of its storage_bytes, ${limit}. ` +
          "Delete files, or ask the operator for more.",
        { limit: "storage_bytes" },
      );
    }
    this.#storage.kv.put(TOTAL_KEY, others + info.bytes);
    this.#records.put(info);
  }

  get(id: string): FileInfo | undefined {
    return this.#records.get(id);
  }

  list(query: ListingQuery, allowed: Caller["credentialIds"]): Listing<FileInfo> {
    return this.#records.listFor(allowed, query);
  }

  remove(id: string): void {
    this.#storage.kv.put(TOTAL_KEY, this.bytes - (this.get(id)?.bytes ?? 0));
    this.#records.delete(id);
  }
}
