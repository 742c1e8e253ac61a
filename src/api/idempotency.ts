import type { Context } from "hono";
import { fingerprintOf, type StoredAnswer } from "../account/idempotent-answers.ts";
import { accountStub } from "../account/stub.ts";
import { TillerError } from "../protocol/errors.ts";
import { type Outcome, toFailure, unwrap } from "../runtime/outcome.ts";
import { skipUnreadBody } from "./request-body.ts";
import type { AppEnv, Route } from "./route.ts";

const MAX_KEY_CHARS = 255;

export function idempotencyKeyOf(context: Context<AppEnv>): string | undefined {
  const key = context.req.header("idempotency-key")?.trim() || undefined;
  if (key === undefined || key.length <= MAX_KEY_CHARS) return key;
  throw new TillerError("invalid_request", `Idempotency-Key is longer than ${MAX_KEY_CHARS} characters. Send a UUID.`);
}

/** Any error but ours leaves it open whether the work took effect, so it is thrown and never stored. */
async function toStoredAnswer(handle: () => Promise<Response>): Promise<Outcome<StoredAnswer>> {
  try {
    const response = await handle();
    return {
      ok: true,
      value: { status: response.status, headers: [...response.headers], text: await response.text() },
    };
  } catch (error) {
    if (error instanceof TillerError) return { ok: false, failure: toFailure(error) };
    throw error;
  }
}

/** Runs a route's handler, given its validated body, unless the account has seen this Idempotency-Key. */
export async function once(
  route: Route,
  context: Context<AppEnv>,
  body: unknown,
  handle: () => Promise<Response>,
): Promise<Response> {
  const key = route.idempotency === "account" && route.scope !== "public" ? idempotencyKeyOf(context) : undefined;
  if (key === undefined) return handle();
  const { accountId, keyId } = context.var.caller;
  const fingerprint = await fingerprintOf(keyId, context.req.path, body);
  let own: Promise<Outcome<StoredAnswer>> | undefined;
  const remembered = accountStub(context.env, accountId).once(key, fingerprint, () => {
    own = toStoredAnswer(handle);
    return own;
  });
  // A client that gives up will repeat the request, and needs this attempt to have finished.
  const settled = Promise.allSettled([remembered]);
  context.executionCtx.waitUntil(settled);
  await settled;
  if (!own) await skipUnreadBody(context.req.raw);
  // Work that was done is answered truly, even if the account object failed to note it.
  const { status, headers, text } = unwrap(await (own ?? remembered));
  return new Response(text, { status, headers });
}
