import type { Caller } from "../protocol/caller.ts";
import type { BrowserOptions } from "../protocol/session.ts";
import type { Deadline } from "../runtime/deadline.ts";
import type { Env } from "../runtime/env.ts";
import type { Driver } from "./driver.ts";

export interface InferenceUsage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
}

/** What one call has to work with inside the session object. */
export interface OperationContext {
  env: Env;
  caller: Caller;
  sessionId: string;
  options: BrowserOptions;
  deadline: Deadline;
  driver: Driver;
  /** A run other than the caller owns the browser, so the page may be read but not changed. */
  ownedByAnotherRun: boolean;
  /** Puts placeholders in place of secrets in every string of a value. What the driver returns has been through it already. */
  redact<Value>(value: Value): Value;
  /** Bills model calls to the account, whether or not the operation then succeeds. */
  countInference(usage: InferenceUsage): void;
}

/**
 * A call that takes its turn in a session's queue. Its answer and its errors are redacted on the way out, and it is
 * metered and written to the events log.
 */
export interface Operation<Input, Output> {
  name: string;
  /** If so, it answers `conflict` while another run owns the browser. */
  changesPage(input: Input): boolean;
  /** When the deadline passes, `run` has a moment to answer for itself before the caller gets `timeout`. */
  timeoutMs?(input: Input): number | undefined;
  /** In a run, the time that a file or a page takes to come does not count against the deadline, unless this says no. */
  outwaitsTransfers?(input: Input): boolean;
  /** All of its answer's text comes from the driver, so a second redaction could only damage its refs and ids. */
  isRedacted?: boolean;
  /** Not counted among the account's requests. */
  free?: boolean;
  /** Fields for the events log: kinds and refs, never typed text. */
  summary?(input: Input): Record<string, unknown>;
  run(context: OperationContext, input: Input): Promise<Output>;
}

export type AnyOperation = Operation<never, unknown>;

export function defineOperation<Input, Output>(operation: Operation<Input, Output>): Operation<Input, Output> {
  return operation;
}
