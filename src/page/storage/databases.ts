// An origin's IndexedDB as flat entries, so that two sessions' changes can be merged record by record. The key of a
// database's layout is [database], and that of a record [database, store, key].
import { parse, stringify } from "devalue";
import type { StorageEntries } from "../../protocol/stored-secrets.ts";
import { decode, type Encoding, encode } from "./values.ts";

/** A larger one is a cache, and would crowd every login out of the profile. */
const MAX_DATABASE_MIB = 4;

interface Layout {
  version: number;
  stores: (IDBObjectStoreParameters & {
    name: string;
    indexes: (IDBIndexParameters & { name: string; keyPath: string | string[] })[];
  })[];
}

function resultOf<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function layoutOf(store: IDBObjectStore): Layout["stores"][number] {
  const indexes = Array.from(store.indexNames, (name) => {
    const { keyPath, unique, multiEntry } = store.index(name);
    return { name, keyPath, unique, multiEntry };
  });
  return { name: store.name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes };
}

async function readOpen(database: IDBDatabase): Promise<StorageEntries> {
  const { name, version } = database;
  const names = [...database.objectStoreNames];
  const transaction = names.length > 0 ? database.transaction(names) : undefined;
  const stores = names.flatMap((store) => transaction?.objectStore(store) ?? []);
  const layout: Layout = { version, stores: stores.map(layoutOf) };
  const records: [string, Encoding][] = [];
  let room = MAX_DATABASE_MIB * 2 ** 20;
  for (const store of stores) {
    const request = store.openCursor();
    for (let cursor = await resultOf(request); cursor; cursor = await resultOf(request)) {
      const [key, value] = [JSON.stringify([name, store.name, stringify(cursor.primaryKey)]), encode(cursor.value)];
      room -= key.length + value.size;
      if (room < 0) throw new Error(`it is larger than ${MAX_DATABASE_MIB} MiB`);
      records.push([key, value]);
      cursor.continue();
    }
  }
  const entries: StorageEntries = [[JSON.stringify([name]), JSON.stringify(layout)]];
  for (const [key, value] of records) entries.push([key, await value.finish()]);
  return entries;
}

export async function readDatabase(name: string): Promise<StorageEntries> {
  const request = indexedDB.open(name);
  // It has been deleted since it was listed, and must not be made again.
  request.onupgradeneeded = () => request.transaction?.abort();
  const database = await resultOf(request);
  return readOpen(database).finally(() => database.close());
}

async function fillDatabase(
  name: string,
  { version, stores }: Layout,
  records: [string, IDBValidKey, unknown][],
): Promise<void> {
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => {
    const made = new Map<string, IDBObjectStore>();
    for (const layout of stores) {
      const store = request.result.createObjectStore(layout.name, layout);
      for (const index of layout.indexes) store.createIndex(index.name, index.keyPath, index);
      made.set(layout.name, store);
    }
    for (const [storeName, key, value] of records) {
      const store = made.get(storeName);
      // Two sessions' records can clash on a unique index, which must not cost the rest.
      store?.put(value, store.keyPath === null ? key : undefined).addEventListener("error", (event) => {
        event.preventDefault();
        event.stopPropagation();
      });
    }
  };
  (await resultOf(request)).close();
}

export async function fillDatabases(entries: StorageEntries): Promise<void> {
  const named = entries.map(([key, value]) => ({ path: JSON.parse(key) as [string, string?, string?], value }));
  for (const [name, own] of Map.groupBy(named, ({ path }) => path[0])) {
    const layout = own.find(({ path }) => path.length === 1);
    const records: [string, IDBValidKey, unknown][] = [];
    for (const {
      path: [, store, key],
      value,
    } of own)
      if (store !== undefined && key) records.push([store, parse(key), await decode(value)]);
    if (layout) await fillDatabase(name, JSON.parse(layout.value), records);
  }
}
