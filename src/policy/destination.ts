import ipaddr from "ipaddr.js";
import type { DestinationRisk } from "../protocol/session.ts";

export interface DestinationPolicy {
  allowPrivateNetwork: boolean;
  /** When given, nothing else may be visited. */
  allowedDomains?: readonly string[];
  blockedDomains?: readonly string[];
}

export interface Refusal {
  risk: DestinationRisk;
  message: string;
}

export const LOCAL_DOMAINS = ["localhost", "local", "localdomain", "internal", "lan", "home.arpa"];

function hostOf(url: URL): string {
  return url.hostname.replace(/\.+$/, "");
}

/** The URL parser has already turned octal, hexadecimal and short forms into dotted decimal. */
function isPrivateHost(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, "");
  if (!ipaddr.isValid(address))
    return !host.includes(".") || LOCAL_DOMAINS.some((name) => `.${host}`.endsWith(`.${name}`));
  // Addresses such as ::7f00:1 embed an IPv4 address, and ipaddr.js calls them ordinary.
  const parsed = ipaddr.process(address);
  return parsed.range() !== "unicast" || (parsed.kind() === "ipv6" && address.startsWith("::"));
}

function matchesAny(host: string, patterns: readonly string[]): boolean {
  return patterns.some((pattern) => (pattern.startsWith("*.") ? host.endsWith(pattern.slice(1)) : host === pattern));
}

/** The rule for every request that a page makes, assets included. `screenedUrls` must cover whatever it refuses. */
export function checkRequest(url: URL, policy: DestinationPolicy): Refusal | undefined {
  if (!/^(http|ws)s?:$/.test(url.protocol)) return;
  const host = hostOf(url);
  if (!policy.allowPrivateNetwork && isPrivateHost(host)) {
    const message = `${url.host} is on a private network. The operator can allow that with ALLOW_PRIVATE_NETWORK.`;
    return { risk: "private_network", message };
  }
  if (matchesAny(host, policy.blockedDomains ?? [])) {
    return { risk: "domain", message: `${host} is among this session's blocked domains.` };
  }
}

/** The rule for wherever a tab, a frame, a form or a callback goes. */
export function checkDestination(url: URL, policy: DestinationPolicy): Refusal | undefined {
  if (url.href === "about:blank") return;
  if (url.protocol !== "http:" && url.protocol !== "https:") {
    return { risk: "scheme", message: `Only http and https URLs may be opened, not ${url.protocol} ones.` };
  }
  const host = hostOf(url);
  const refusal = checkRequest(url, policy);
  if (refusal) return refusal;
  if (policy.allowedDomains && !matchesAny(host, policy.allowedDomains)) {
    return { risk: "domain", message: `${host} is not among this session's allowed domains.` };
  }
}
