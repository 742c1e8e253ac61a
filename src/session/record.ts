import { unionOf } from "../protocol/caller.ts";
import { TillerError } from "../protocol/errors.ts";
import type { BrowserInfo, BrowserOptions, CloseReason } from "../protocol/session.ts";

const STORAGE_KEY = "session";

/** All that a session needs in order to carry on after a restart. */
export interface SessionRecord {
  version: 1;
  accountId: string;
  info: BrowserInfo;
  /** Without the first URL, which may hold a token. */
  options: BrowserOptions;
  /** Until it has opened, nobody has been told of it. */
  hasOpened: boolean;
  /** Set for as long as the browser may be running. */
  browserId?: string;
  /** The account has its slot back, and the final usage. */
  isReleased?: boolean;
  /** `isLent`: the run waits for a person to work its page. */
  owner?: { runId: string; until: number; isLent?: boolean };
}

export function loadRecord(kv: SyncKvStorage): SessionRecord | undefined {
  const record = kv.get<SessionRecord>(STORAGE_KEY);
  // Release 0.1.0 kept them in the options alone.
  if (record?.options.credential_ids.length) record.info.credential_ids ??= record.options.credential_ids;
  return record;
}

export const saveRecord = (kv: SyncKvStorage, record: SessionRecord): void => kv.put(STORAGE_KEY, record);

export function newRecord(accountId: string, id: string, options: BrowserOptions): SessionRecord {
  const now = Date.now();
  const info: BrowserInfo = {
    id,
    status: "active",
    created_at: new Date(now).toISOString(),
    expires_at: new Date(now + options.ttl_seconds * 1000).toISOString(),
  };
  const credential_ids = unionOf(options.credential_ids, options.http_auth && [options.http_auth.credential_id]);
  return { version: 1, accountId, info, options: { ...options, credential_ids, url: undefined }, hasOpened: false };
}

export function currentOwner({ owner }: SessionRecord): string | undefined {
  return owner && owner.until > Date.now() ? owner.runId : undefined;
}

const CAUSES: Record<CloseReason, string> = {
  closed: "was closed",
  expired: "has expired",
  browser_lost: "lost its browser",
};

export type Ending = Pick<BrowserInfo, "close_reason" | "close_cause">;

export function sessionClosed({ close_reason: reason = "closed", close_cause: cause }: Ending): TillerError {
  const message = `This session ${CAUSES[reason]}${cause ? `: ${cause}` : ""}. Open a new one.`;
  return new TillerError("session_closed", message, { reason });
}
