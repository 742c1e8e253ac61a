// The authorization endpoint. There is no cookie and so nothing to forge: each answer has to carry the key itself.
import { AuthorizationError, authorizationErrorRedirect } from "@cloudflare/workers-oauth-provider";
import type { Context } from "hono";
import { authenticate, type KeyMark } from "../../account/keys.ts";
import { countRequest } from "../../account/rate-limit.ts";
import { pageResponse } from "../../console/page.ts";
import { noticePage } from "../../console/resume-page.ts";
import { signInPage } from "../../console/sign-in-page.ts";
import { GRANT_SCOPES, type GrantScope } from "../../protocol/accounts.ts";
import { ERROR_STATUS, TillerError } from "../../protocol/errors.ts";
import { cutText } from "../../protocol/tree.ts";
import { sha256Hex } from "../../runtime/digest.ts";
import type { AppEnv } from "../route.ts";
import { publicUrl } from "./discovery.ts";
import { Grants } from "./grants.ts";
import { oauthHelpers } from "./server.ts";

const LONGEST_NAME = 100;

const knownScopes = (names: string[]): GrantScope[] => GRANT_SCOPES.filter((scope) => names.includes(scope));

async function markOfKey({ env, executionCtx }: Context<AppEnv>, text: string, scopes: GrantScope[]): Promise<KeyMark> {
  if (!text) throw new TillerError("invalid_request", "Enter a Tiller API key.");
  const { identity, requestsPerMinute } = await authenticate(env, text, executionCtx);
  await countRequest(env, identity.accountId, requestsPerMinute);
  if (scopes.length === 0) throw new TillerError("invalid_request", "Tick at least one thing that it may do.");
  const lacking = scopes.filter((scope) => !identity.scopes.includes(scope)).join('" and "');
  if (lacking) throw new TillerError("forbidden", `This key lacks "${lacking}". Untick that, or use another key.`);
  return { accountId: identity.accountId, keyId: identity.keyId, hash: await sha256Hex(text) };
}

async function askOrAnswer(context: Context<AppEnv>): Promise<Response> {
  const { env, req } = context;
  const oauth = oauthHelpers(env, req.url);
  const request = await oauth.parseAuthRequest(new Request(publicUrl(req.url)));
  const { clientName, redirectUri, redirectIsLoopback } = await oauth.describeConsent(request);
  const client = { name: cutText(clientName, LONGEST_NAME), redirectUri, isLocal: redirectIsLoopback };
  if (req.method !== "POST") {
    const asked = knownScopes(request.scope);
    return pageResponse(await signInPage({ client, ticked: asked.length > 0 ? asked : GRANT_SCOPES }));
  }
  const form = new URLSearchParams(await req.text());
  if (form.get("decision") === "deny")
    return context.redirect(authorizationErrorRedirect(request, "access_denied"), 303);
  const ticked = knownScopes(form.getAll("scope"));
  try {
    const key = await markOfKey(context, form.get("key")?.trim() ?? "", ticked);
    return context.redirect(await new Grants(env, req.url).give(request, client.name, key, ticked), 303);
  } catch (error) {
    if (!(error instanceof TillerError)) throw error;
    return pageResponse(await signInPage({ client, ticked, complaint: error.message }), ERROR_STATUS[error.code]);
  }
}

/** A faulty request is not sent back to its client: anyone can register one, and would have a link that leads anywhere. */
export async function signIn(context: Context<AppEnv>): Promise<Response> {
  try {
    return await askOrAnswer(context);
  } catch (error) {
    if (!(error instanceof AuthorizationError)) throw error;
    const text = `${error.description.replace(/\.$/, "")}. Remove Tiller from the application, and connect it again.`;
    return pageResponse(await noticePage("This application cannot sign in", text), 400);
  }
}
