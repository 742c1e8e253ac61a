// Reads and fills what an origin keeps in the browser, for profiles.
import type { OriginStorage } from "../../protocol/stored-secrets.ts";
import { fillDatabases, readDatabase } from "./databases.ts";

/** The page may have moved on since it was chosen. */
function requireOrigin(origin: string): void {
  if (self.origin !== origin) throw new Error("The page is on another origin");
}

async function read(origin: string): Promise<OriginStorage> {
  requireOrigin(origin);
  const keys = Array.from({ length: localStorage.length }, (_, index) => localStorage.key(index) ?? "");
  const storage: OriginStorage = {
    localStorage: keys.map((key) => [key, localStorage.getItem(key) ?? ""]),
    indexedDB: [],
    unread: [],
  };
  for (const { name = "" } of await indexedDB.databases()) {
    try {
      storage.indexedDB = storage.indexedDB.concat(await readDatabase(name));
    } catch (error) {
      storage.unread.push({ database: name, reason: (error as Error).message });
    }
  }
  return storage;
}

async function fill({ origin, ...saved }: Omit<OriginStorage, "unread"> & { origin: string }): Promise<OriginStorage> {
  requireOrigin(origin);
  for (const [key, value] of saved.localStorage) localStorage.setItem(key, value);
  await fillDatabases(saved.indexedDB);
  return read(origin);
}

Reflect.set(globalThis, Symbol.for("tiller.storage"), { read, fill });
