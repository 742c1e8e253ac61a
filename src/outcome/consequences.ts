// What a step caused, in the form that its report shows.
import type { Consequences, StepRequest } from "../protocol/outcome.ts";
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

export function withoutEmpties(all: Consequences): Consequences {
  return Object.fromEntries(
    Object.entries(all).filter(([, value]) => value && !(Array.isArray(value) && value.length === 0)),
  );
}

/** Those of several steps as one. `seenAfter` adds whatever none of them had. */
export function mergeConsequences(steps: readonly Consequences[], seenAfter: Consequences = {}): Consequences {
  function joined<Item>(pick: (from: Consequences) => Item[] | undefined): Item[] {
    const own = steps.flatMap((step) => pick(step) ?? []);
    const known = new Set(own.map((item) => JSON.stringify(item)));
    return [...own, ...(pick(seenAfter) ?? []).filter((item) => !known.has(JSON.stringify(item)))].slice(-MOST_SHOWN);
  }
  return withoutEmpties({
    outcome: steps.findLast(({ outcome }) => outcome)?.outcome,
    messages: joined(({ messages }) => messages),
    dialogs: joined(({ dialogs }) => dialogs),
    errors: joined(({ errors }) => errors),
    requests: joined(({ requests }) => requests),
  });
}
