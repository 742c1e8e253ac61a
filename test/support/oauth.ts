// The OAuth flow by hand, for tests that need a grant or want to get one step of it wrong.
import { createHash } from "node:crypto";
import { ok } from "./client.ts";

const VERIFIER = "a-verifier-that-is-long-enough-for-the-specification";
const REDIRECT = "http://127.0.0.1/callback";

/** Redirects are read, and never followed. */
export async function registerClient(service, metadata = {}) {
  const registration = { client_name: "Notes", redirect_uris: [REDIRECT], token_endpoint_auth_method: "none" };
  const { client_id } = ok(await service.as(undefined).post("/oauth/register", { ...registration, ...metadata }));
  const post = (path, fields) =>
    fetch(service.url + path, { method: "POST", body: new URLSearchParams(fields), redirect: "manual" });
  const client = {
    pagePath: (changes) =>
      `/oauth/authorize?${new URLSearchParams({
        client_id,
        response_type: "code",
        redirect_uri: REDIRECT,
        code_challenge: createHash("sha256").update(VERIFIER).digest("base64url"),
        code_challenge_method: "S256",
        ...changes,
      })}`,
    answer: (key, scopes, decision = "allow") =>
      post(client.pagePath(), [["key", key], ["decision", decision], ...scopes.map((scope) => ["scope", scope])]),
    code: async (key, scopes) =>
      new URL((await client.answer(key, scopes)).headers.get("location")).searchParams.get("code"),
    token: async (fields) => (await post("/oauth/token", { client_id, ...fields })).json(),
    exchange: (code, code_verifier = VERIFIER) =>
      client.token({ grant_type: "authorization_code", redirect_uri: REDIRECT, code, code_verifier }),
    refresh: ({ refresh_token }) => client.token({ grant_type: "refresh_token", refresh_token }),
    revoke: (token) => post("/oauth/token", { client_id, token }),
    signIn: async (key, scopes = ["read"]) => client.exchange(await client.code(key, scopes)),
  };
  return client;
}

/** The id of a new grant of this key. */
export async function newGrant(service, key) {
  await (await registerClient(service)).signIn(key);
  return ok(await service.as(key).get("/v1/grants")).grants[0].id;
}
