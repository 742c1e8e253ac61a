import { TillerError } from "../../protocol/errors.ts";
import { flagSetting, type Settings, setting } from "../../runtime/env.ts";
import { isLoopback, publicUrl } from "../oauth/discovery.ts";

const tidy = (origin: string): string => origin.trim().toLowerCase().replace(/\/+$/, "");

/** Browsers name the calling page in `Origin`; other clients send none. */
export function requireKnownOrigin(env: Settings, { url, headers }: Request): void {
  const origin = headers.get("origin");
  if (origin === null) return;
  const own = publicUrl(url);
  // A site can point its own name at this machine, and is then the request's host too.
  const isOwnName = isLoopback(own) || !flagSetting(env, "TILLER_LOCAL");
  const listed = setting(env, "TILLER_MCP_ORIGINS")?.split(/[,\s]+/) ?? [];
  if ([...(isOwnName ? [own.origin] : []), ...listed].filter(Boolean).map(tidy).includes(tidy(origin))) return;
  throw new TillerError(
    "forbidden",
    "The MCP endpoint takes no calls from this Origin. The operator can list it in TILLER_MCP_ORIGINS.",
  );
}
