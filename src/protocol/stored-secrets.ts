/** A credential out of the vault. It goes from the account object to a session object and nowhere else. */
export interface OpenCredential {
  id: string;
  /** As in {{secret:NAME}}. */
  placeholderName: string;
  value: string;
  allowedOrigins: string[];
  /** Base32, or an otpauth:// URI. */
  totpSecret?: string;
}

export type StorageEntries = [key: string, value: string][];

/** A profile's content. The cookies are in the shape of CDP's Network.CookieParam. */
export interface ProfileState {
  cookies: { name: string; value: string; domain: string; path: string; expires?: number; partitionKey?: unknown }[];
  /** By origin. */
  localStorage: Record<string, StorageEntries>;
  /** By origin, an entry for each database and each record. Absent from what release 0.1.0 saved. */
  indexedDB?: Record<string, StorageEntries>;
}

/** What one origin keeps in a browser. */
export interface OriginStorage {
  localStorage: StorageEntries;
  indexedDB: StorageEntries;
  /** The databases that could not be read whole. */
  unread: { database: string; reason: string }[];
}
