// Which of a step's requests were meant to change something, and how they fared.
import type { SeenRequest } from "./evidence.ts";

/** Its failure is no failure of the step's, and its success no success. */
const TELEMETRY =
  /(?<![a-z])(analytics?|beacons?|collect|telemetry|track(ing)?|metrics|rum|pixel|ping|heartbeat|sentry|vitals|stats|log|csp-report)(?![a-z])[^/]*(\/(v\d+|events?|batch|clicks?))*\/?$/i;

/** A question that is sent by POST, as when a page fetches its list again. */
const QUERY = /[/_.-](filter|search|query|count|list|paginate|lookup)\/?$/i;

/** After these a page may try again by itself, as when it has renewed a token. */
const PASSING_STATUSES = [401, 403, 419, 429, 502, 503];

type Call = Pick<SeenRequest, "method" | "url" | "status" | "failure">;

export const isWrite = ({ method }: Pick<Call, "method">): boolean => !/^(GET|HEAD|OPTIONS)$/.test(method);
export const hasFailed = ({ status = 0, failure }: Call): boolean => status >= 400 || failure !== undefined;
export const isUnanswered = ({ status, failure, isCancelled }: SeenRequest): boolean =>
  !(status || failure || isCancelled);
export const isRedirect = ({ status = 0 }: Call): boolean => status >= 300 && status < 400 && status !== 304;
export const endpointOf = ({ method, url }: Call): string => `${method} ${url.split(/[?#]/, 1)[0]}`;

export const onlyAsks = ({ method, url }: Call): boolean =>
  method === "POST" && QUERY.test(URL.parse(url)?.pathname ?? "");

function isIncidental({ url, isDocument, failsAnyway }: SeenRequest): boolean {
  return !isDocument && (failsAnyway || TELEMETRY.test(URL.parse(url)?.pathname ?? ""));
}

/** A write that the step itself asked of the page's own site. */
export function isOwnWrite(request: SeenRequest): boolean {
  return (
    isWrite(request) && !request.isOfNextPage && !request.isCancelled && request.isOwnSite && !isIncidental(request)
  );
}

export interface Writes {
  accepted: SeenRequest[];
  failed: SeenRequest[];
  unanswered: SeenRequest[];
  /** Called off, or sent to another site or to what looks like telemetry. One of them may yet be the real write. */
  others: SeenRequest[];
}

export function writesAmong(requests: readonly SeenRequest[]): Writes {
  const all = requests.filter((request) => isWrite(request) && !request.isOfNextPage);
  const isTriedAgain = ({ method, url, status, failure }: SeenRequest, index: number): boolean =>
    (failure !== undefined || PASSING_STATUSES.includes(status ?? 0)) &&
    all.slice(index + 1).some((later) => later.method === method && later.url === url);
  const lastTries = all.filter((request, index) => !isTriedAgain(request, index));
  const own = lastTries.filter(isOwnWrite);
  return {
    accepted: own.filter((request) => !hasFailed(request) && !isUnanswered(request)),
    failed: own.filter(hasFailed),
    unanswered: own.filter(isUnanswered),
    others: lastTries.filter((request) => !isOwnWrite(request)),
  };
}

export function describeAnswer(request: Call): string {
  const { status, failure } = request;
  const answer = status
    ? `answered HTTP ${status}`
    : failure
      ? `got no answer (${failure})`
      : "has not been answered yet";
  return `${endpointOf(request)} ${answer}.`;
}
