// A step's requests as its report shows them.
import type { StepRequest } from "../protocol/outcome.ts";
import type { SeenRequest } from "./evidence.ts";
import { hasFailed, isWrite } from "./writes.ts";

const MOST_SHOWN = 20;
/** A page's own tokens travel in its scripts' requests, where the caller would not otherwise see them. */
const TOKEN_PARAMETER =
  /([?&][^=&#]*(?:token|key|secret|pass|pwd|auth|sig|csrf|xsrf|session|jwt|credential|nonce)[^=&#]*|[?&](?:sid|code|otp))=[^&#]+/gi;

export function withoutTokens(url: string): string {
  return url.replace(/^(https?:\/\/)[^/?#]*@/, "$1").replace(TOKEN_PARAMETER, "$1=…");
}

/** In their order. Of too many, pages, writes and failures are kept first. */
export function reportRequests(requests: readonly SeenRequest[]): StepRequest[] {
  const matters = (request: SeenRequest): number =>
    Number(request.isDocument || isWrite(request) || hasFailed(request));
  const kept = new Set(requests.toSorted((one, other) => matters(other) - matters(one)).slice(0, MOST_SHOWN));
  return requests
    .filter((request) => kept.has(request))
    .map(({ method, url, status = null }) => ({ method, url, status }));
}
