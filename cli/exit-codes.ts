import { type ErrorCode, TillerError } from "../sdk/typescript/src/index.ts";

export const EXIT = {
  failed: 1,
  usage: 2,
  element: 3,
  refused: 4,
  gone: 5,
  unavailable: 6,
  unknown: 7,
  waiting: 8,
  interrupted: 130,
} as const;

export const EXIT_HELP = `Exit codes:
  1  the page, the act or the run failed    5  no such browser, run or file
  2  the command is wrong                   6  the service is unreachable or busy
  3  the element is gone or unusable        7  it may have had its effect: look first
  4  refused: key, quota, gate or address   8  the run waits for an answer
130  interrupted`;

const CODES_BY_EXIT: [number, ErrorCode[]][] = [
  [EXIT.usage, ["invalid_request", "too_large"]],
  [EXIT.element, ["element_not_found", "not_actionable", "stale_frame"]],
  [
    EXIT.refused,
    ["unauthorized", "forbidden", "quota_exceeded", "withheld", "secret_not_allowed", "destination_refused"],
  ],
  [EXIT.gone, ["not_found", "session_closed"]],
  [
    EXIT.unavailable,
    ["connection_failed", "unexpected_response", "unavailable", "inference_unavailable", "rate_limited", "capacity"],
  ],
  [EXIT.unknown, ["outcome_unknown", "client_timeout"]],
];

export function exitCodeOf({ code, details }: TillerError): number {
  if (details.effect === "unknown") return EXIT.unknown;
  return CODES_BY_EXIT.find(([, codes]) => codes.includes(code))?.[0] ?? EXIT.failed;
}

export const usageError = (message: string): TillerError => new TillerError("invalid_request", message);
