import { TillerError } from "../protocol/errors.ts";
import { checkDestination, type DestinationPolicy, type Refusal } from "./destination.ts";

const BARE_HOST = /^(localhost|\[[\da-f:]+\]|[^\s/:?#.]+(\.[^\s/:?#.]+)+\.?)(:\d+)?([/?#]|$)/i;
const LOCAL_HOST = /^(localhost|\[|[\d.]+([:/?#]|$))/i;

/** A URL as people type one: in full, as a bare host, or as a path of the current page, the way the tree writes it. */
export function parseUrl(text: string, pageUrl?: string): URL {
  const full = BARE_HOST.test(text) ? `${LOCAL_HOST.test(text) ? "http" : "https"}://${text}` : text;
  const url = URL.parse(full, /^[/?#]/.test(text) && pageUrl?.startsWith("http") ? pageUrl : undefined);
  if (url) return url;
  throw new TillerError("invalid_request", 'Invalid request: url: expected a URL such as "https://example.com/".');
}

export function destinationRefused({ risk, message }: Refusal): TillerError {
  return new TillerError("destination_refused", message, { risk, effect: "none" });
}

export function allowedUrl(text: string, policy: DestinationPolicy, pageUrl?: string): URL {
  const url = parseUrl(text, pageUrl);
  const refusal = checkDestination(url, policy);
  if (refusal) throw destinationRefused(refusal);
  return url;
}
