// Open, do, close: for REST and MCP alike.
import { requireModel } from "../agent/models/tiers.ts";
import { loadExtractor } from "../extractors/store.ts";
import { type Caller, requireScope } from "../protocol/caller.ts";
import type { ExtractAnswer } from "../protocol/extract.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { ExtractOnceRequest, ReadAnswer, ReadRequest } from "../protocol/read.ts";
import type { BrowserInfo, BrowserOptions } from "../protocol/session.ts";
import type { Env } from "../runtime/env.ts";
import { attempt } from "../runtime/outcome.ts";
import { callSession, openSession, sessionStub } from "../runtime/session-stub.ts";
import { extractOnceOperation } from "../verbs/extract/operations.ts";
import { compileSchema } from "../verbs/extract/schema.ts";
import { readOperation } from "../verbs/read/read.ts";

export interface Asking {
  env: Env;
  caller: Caller;
}

interface Visit {
  options: BrowserOptions;
  fileIds: (string | undefined)[];
  /** The most that the work may take. The browser expires soon after, should this request be cut short. */
  workMs: number;
}

export async function withOwnBrowser<Value>(
  { env, caller }: Asking,
  { options, fileIds, workMs }: Visit,
  work: (session: BrowserInfo) => Promise<Value>,
): Promise<Value> {
  const files = fileIds.filter((id) => id !== undefined);
  if (files.length > 0) requireScope(caller, "read");
  const ttl_seconds = Math.ceil((LIMITS.callMs + workMs) / 1000);
  const session = await openSession(env, caller, { ...options, ttl_seconds, file_ids: files });
  try {
    return await work(session);
  } finally {
    await attempt(() => sessionStub(env, caller.accountId, session.id).close(), caller.requestId);
  }
}

export function requireInference({ env, caller }: Asking, { tier }: Pick<BrowserOptions, "tier">): void {
  requireScope(caller, "inference");
  requireModel(env, tier);
}

export function readOnce(asking: Asking, request: ReadRequest): Promise<ReadAnswer> {
  const { file_id, format, main_only, max_chars, offset, ...options } = request;
  return withOwnBrowser(asking, { options, fileIds: [file_id], workMs: LIMITS.callMs }, ({ id }) =>
    callSession(asking.env, asking.caller, id, readOperation, { file_id, format, main_only, max_chars, offset }),
  );
}

export async function extractOnce(asking: Asking, body: ExtractOnceRequest): Promise<ExtractAnswer> {
  const { env, caller } = asking;
  const {
    file_id: fileId,
    instruction,
    schema,
    extractor,
    include_links: includeLinks,
    timeout_ms: timeoutMs,
    ...options
  } = body;
  // Whatever can be refused without a browser is refused before one is launched.
  if (schema) compileSchema(schema);
  if (extractor) await loadExtractor(env, caller, extractor, "rules");
  else requireInference(asking, options);
  const request = { instruction, schema, extractor, includeLinks, timeoutMs };
  return withOwnBrowser(asking, { options, fileIds: [fileId], workMs: timeoutMs ?? LIMITS.callMs }, ({ id }) =>
    callSession(env, caller, id, extractOnceOperation, { request, fileId }),
  );
}
