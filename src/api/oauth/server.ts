// Tiller as the authorization server of its own MCP endpoint. A grant acts as the key that signed in, with fewer scopes.
import { OAuthAuthorizationServer, OAuthError, type OAuthHelpers } from "@cloudflare/workers-oauth-provider";
import { type Background, cachedAccess } from "../../account/access.ts";
import { accountOfToken } from "../../account/key-format.ts";
import { type Admitted, authenticateMark, type KeyMark } from "../../account/keys.ts";
import { GRANT_SCOPES } from "../../protocol/accounts.ts";
import { TillerError } from "../../protocol/errors.ts";
import { sha256Hex } from "../../runtime/digest.ts";
import type { EnvWith } from "../../runtime/env.ts";
import { log } from "../../runtime/log.ts";
import { publicUrl } from "./discovery.ts";
import { AccountStorage } from "./storage.ts";

type OAuthEnv = EnvWith<"ACCOUNTS"> & { OAUTH_KV: AccountStorage };

const DAY_SECONDS = 86_400;
const GRANT_IDLE_SECONDS = 30 * DAY_SECONDS;
export const CLIENT_IDLE_SECONDS = 90 * DAY_SECONDS;
const MAX_CLIENT_CHARS = 8192;

const withStorage = (env: EnvWith<"ACCOUNTS">): OAuthEnv => ({ ...env, OAUTH_KV: new AccountStorage(env) });

/** Made for each request, since one deployment may have several hostnames. A token is good at its own alone. */
function serverAt({ origin }: URL): OAuthAuthorizationServer<OAuthEnv> {
  return new OAuthAuthorizationServer<OAuthEnv>({
    issuer: origin,
    resources: [`${origin}/mcp`],
    authorizeEndpoint: "/oauth/authorize",
    clientRegistrationEndpoint: "/oauth/register",
    scopesSupported: [...GRANT_SCOPES],
    // Desktop editors take the answer at a scheme of their own.
    allowPrivateUseRedirectUris: true,
    refreshTokenTTL: GRANT_IDLE_SECONDS,
    refreshTokenIdleTTL: GRANT_IDLE_SECONDS,
    clientRegistrationTTL: CLIENT_IDLE_SECONDS,
    clientRegistrationCallback: ({ clientMetadata }) =>
      JSON.stringify(clientMetadata).length > MAX_CLIENT_CHARS
        ? { description: `A client's metadata may have ${MAX_CLIENT_CHARS} characters.` }
        : undefined,
    async tokenExchangeCallback({ env, props }) {
      const key = await authenticateMark(env, props).catch((error: unknown) => {
        // A suspension or an outage passes, so the client is to keep its grant.
        if (!(error instanceof TillerError)) throw error;
        throw new OAuthError("temporarily_unavailable", { description: error.message, statusCode: 503 });
      });
      if (key) return;
      throw new OAuthError("invalid_grant", { description: "The key that signed in has been revoked. Sign in again." });
    },
    onError: ({ code }) => log("oauth_refused", { code }),
  });
}

export function oauthHelpers(env: EnvWith<"ACCOUNTS">, requestUrl: string): OAuthHelpers {
  return serverAt(publicUrl(requestUrl)).getOAuthApi(withStorage(env));
}

/** Metadata, registration, tokens and their revocation. */
export function serveOAuth(env: EnvWith<"ACCOUNTS">, request: Request, background: Background): Promise<Response> {
  const url = publicUrl(request.url);
  return serverAt(url).fetch(new Request(url, request), withStorage(env), background as ExecutionContext);
}

export async function authenticateToken(
  env: EnvWith<"ACCOUNTS">,
  requestUrl: string,
  token: string,
  background: Background,
): Promise<Admitted> {
  const url = publicUrl(requestUrl);
  const granted = await cachedAccess(
    `${accountOfToken(token)}/${await sha256Hex(`${url.origin} ${token}`)}`,
    () => serverAt(url).validateToken<KeyMark>(`${url.origin}/mcp`, token, withStorage(env)),
    Boolean,
    background,
  );
  const key = granted && (await authenticateMark(env, granted.props, background));
  if (!key)
    throw new TillerError("unauthorized", "This token has expired or was revoked. Refresh it, or sign in again.");
  const scopes = key.identity.scopes.filter((scope) => granted.scope.includes(scope));
  return { ...key, identity: { ...key.identity, scopes } };
}
