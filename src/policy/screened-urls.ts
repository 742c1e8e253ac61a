// Which requests the browser must ask about. Each pause is a round trip, so it is spared those that no rule can refuse.
//
// The browser takes only globs of what to pause, over the whole URL: `*` is any text and `?` one character or none. No
// glob says "a host without a dot" or "a private address". So everything is paused except hosts that begin as one that
// has passed, and the rules about how a host ends get globs of their own.
import { type DestinationPolicy, LOCAL_DOMAINS } from "./destination.ts";

const SCHEME = "http?://";
/** What can stand in a host as the browser writes it, or end it. */
const HOST_CHARACTERS = [..."abcdefghijklmnopqrstuvwxyz0123456789-._:/[!\"$%&'()*+,;=`{}~"];
/** A start costs a glob for each of those at each of its places. */
const LONGEST_START = 24;

/** A start of the host that no private address and no name without a dot shares, unless the host is one itself. */
export function hostStart({ hostname, port }: URL): string | undefined {
  const start = /^[a-z][\w-]*\./.exec(hostname)?.[0] ?? hostname + (port ? ":" : "/");
  return start.length <= LONGEST_START && /^[\w.-]+[.:/]$/.test(start) ? start : undefined;
}

/** Globs for every host that begins with none of these. */
function otherStarts(starts: readonly string[], shared = ""): string[] {
  // Dots at a host's end do not count, so "intranet./" is a name without one.
  if (starts.includes(shared)) return shared.endsWith(".") ? [..."./:"].map((next) => `${shared}${next}*`) : [];
  return HOST_CHARACTERS.flatMap((next) => {
    const onward = starts.filter((start) => start.startsWith(shared + next));
    return onward.length > 0 ? otherStarts(onward, shared + next) : `${shared}${next.replace("*", "\\*")}*`;
  });
}

/** Globs that match every URL that `checkRequest` refuses, given the `hostStart`s of URLs that it has let pass. */
export function screenedUrls({ blockedDomains = [] }: DestinationPolicy, passedStarts: readonly string[]): string[] {
  if (passedStarts.length === 0) return ["*"];
  const endings = [...LOCAL_DOMAINS.map((name) => `.${name}`), ...blockedDomains.map((name) => name.replace("*", ""))];
  // A user name stands before the host, and can imitate its start.
  const anywhere = ["@", ...endings].map((text) => `*${text}*/*`);
  return [...anywhere, ...otherStarts(passedStarts)].map((glob) => SCHEME + glob);
}
