// How a client that has only the MCP endpoint's URL finds where to sign in.
import { GRANT_SCOPES } from "../../protocol/accounts.ts";

export const RESOURCE_METADATA_PATH = "/.well-known/oauth-protected-resource";

export const isLoopback = ({ hostname }: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

/** OAuth needs https anywhere but on loopback. A tunnel in front of `npm start` ends it before the Worker. */
export function publicUrl(requestUrl: string): URL {
  const url = new URL(requestUrl);
  if (!isLoopback(url)) url.protocol = "https:";
  return url;
}

export function resourceMetadata(requestUrl: string): object {
  const { origin } = publicUrl(requestUrl);
  return {
    resource: `${origin}/mcp`,
    resource_name: "Tiller",
    authorization_servers: [origin],
    scopes_supported: GRANT_SCOPES,
    bearer_methods_supported: ["header"],
  };
}

/** The WWW-Authenticate header of a 401 from the MCP endpoint. */
export function mcpChallenge({ url, headers }: Request): string {
  const metadata = `resource_metadata="${publicUrl(url).origin}${RESOURCE_METADATA_PATH}/mcp"`;
  const refusal = headers.has("authorization") ? ', error="invalid_token"' : "";
  return `Bearer ${metadata}, scope="${GRANT_SCOPES.join(" ")}"${refusal}`;
}
