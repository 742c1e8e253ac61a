// How the Worker and the Workflow reach a session object.

import { type Caller, mayReach, type Viewer } from "../protocol/caller.ts";
import { TillerError } from "../protocol/errors.ts";
import type { Example } from "../protocol/journal.ts";
import type { Download } from "../protocol/observation.ts";
import type { BrowserChange, BrowserInfo, BrowserOptions, SessionEvent } from "../protocol/session.ts";
import { within } from "./deadline.ts";
import { type EnvWith, flagSetting } from "./env.ts";
import { newId } from "./ids.ts";
import { attempt, isOverloaded, type Outcome, unwrap } from "./outcome.ts";

const REFUND_WAIT_MS = 2000;

export interface SessionRpc {
  /** Opening an id that is already open answers with that session, so a retry starts no second browser. */
  open(caller: Caller, id: string, options: BrowserOptions): Promise<Outcome<BrowserInfo>>;
  describe(): Promise<Outcome<BrowserInfo>>;
  change(caller: Caller, change: BrowserChange): Promise<Outcome<BrowserInfo>>;
  /** What it has done so far; for a run, what that run did. */
  example(caller: Caller): Promise<Outcome<Example>>;
  /** For these entries of its journal: each page with what a model took from it, as JSON. */
  extractedPages(seqs: number[]): Promise<Outcome<string[]>>;
  close(): Promise<Outcome<BrowserInfo>>;
  /** Closes it, and deletes what it would keep for a day. */
  erase(): Promise<Outcome<void>>;
  /** Resets the object, and so always rejects. */
  restart(): Promise<void>;
  events(after: number): Promise<Outcome<SessionEvent[]>>;
  downloads(): Promise<Outcome<Download[]>>;
  call(callId: string, caller: Caller, operation: string, input: unknown): Promise<Outcome<unknown>>;
  /** Says that a call's answer never arrived. */
  refund(callId: string, idempotencyKey: string | undefined): Promise<void>;
  /** Gives the browser to a run until the time given, in epoch milliseconds. `conflict` if another run has it. */
  claim(runId: string, until: number, isLent?: boolean): Promise<Outcome<BrowserInfo>>;
  /** Ends the run's ownership, and any call of that run in progress. */
  release(runId: string): Promise<Outcome<void>>;
  /** Gives the account back the unused part of the session's block of quota. */
  returnQuota(): Promise<void>;
}

/** The part of an operation that its callers need. */
export interface CallableOperation<Input, Output> {
  name: string;
  run(context: never, input: Input): Promise<Output>;
}

export function unknownSession(): TillerError {
  return new TillerError("not_found", "There is no session with this id. List yours at GET /v1/browsers.");
}

/** The same name is a different object in each jurisdiction, so the id has to say which. */
export function newSessionId(options: Pick<BrowserOptions, "region">): string {
  return newId(options.region === "eu" ? "ses_eu" : "ses");
}

/** The object's name starts with the account's id, so another account's session is simply not found. */
export function sessionStub(
  env: EnvWith<"SESSIONS">,
  accountId: string,
  id: string,
  region?: BrowserOptions["region"],
): SessionRpc {
  if (!/^ses_(eu_)?[\da-f]{32}$/.test(id)) throw unknownSession();
  // The local runtime has no jurisdictions.
  const inEu = id.startsWith("ses_eu_") && !flagSetting(env, "TILLER_LOCAL");
  const namespace = inEu ? env.SESSIONS.jurisdiction("eu") : env.SESSIONS;
  const placement = region && region !== "eu" ? { locationHint: region } : undefined;
  return namespace.get(namespace.idFromName(`${accountId}/${id}`), placement) as unknown as SessionRpc;
}

export async function openSession(
  env: EnvWith<"SESSIONS">,
  caller: Caller,
  options: BrowserOptions,
  id: string = newSessionId(options),
): Promise<BrowserInfo> {
  return unwrap(await sessionStub(env, caller.accountId, id, options.region).open(caller, id, options));
}

/** Answers a key that lacks a credential behind the session as if there were no such session. */
export function requireSessionReach(viewer: Viewer, info: BrowserInfo): BrowserInfo {
  if (mayReach(viewer.credentialIds, info.credential_ids)) return info;
  throw unknownSession();
}

export async function describeSession(env: EnvWith<"SESSIONS">, viewer: Viewer, id: string): Promise<BrowserInfo> {
  return requireSessionReach(viewer, unwrap(await sessionStub(env, viewer.accountId, id).describe()));
}

export async function changeSession(
  env: EnvWith<"SESSIONS">,
  caller: Caller,
  id: string,
  change: BrowserChange,
): Promise<BrowserInfo> {
  return unwrap(await sessionStub(env, caller.accountId, id).change(caller, change));
}

/** Throws only when the object was not reached or its answer was lost. By then it may have counted the request. */
export async function sendCall<Input, Output>(
  env: EnvWith<"SESSIONS">,
  caller: Caller,
  id: string,
  operation: CallableOperation<Input, Output>,
  input: Input,
): Promise<Outcome<Output>> {
  const callId = newId("call");
  const session = sessionStub(env, caller.accountId, id);
  try {
    return (await session.call(callId, caller, operation.name, input)) as Outcome<Output>;
  } catch (error) {
    // A stub that has thrown stays broken, so the refund takes a new one.
    const refund = (): Promise<void> => sessionStub(env, caller.accountId, id).refund(callId, caller.idempotencyKey);
    if (!isOverloaded(error)) await within(REFUND_WAIT_MS, attempt(refund, caller.requestId));
    throw error;
  }
}

export async function callSession<Input, Output>(
  env: EnvWith<"SESSIONS">,
  caller: Caller,
  id: string,
  operation: CallableOperation<Input, Output>,
  input: Input,
): Promise<Output> {
  return unwrap(await sendCall(env, caller, id, operation, input));
}
