import { z } from "zod";

export const ERROR_STATUS = {
  invalid_request: 400,
  unauthorized: 401,
  quota_exceeded: 402,
  forbidden: 403,
  secret_not_allowed: 403,
  destination_refused: 403,
  withheld: 403,
  not_found: 404,
  stale_frame: 409,
  conflict: 409,
  outcome_unknown: 409,
  session_closed: 410,
  too_large: 413,
  element_not_found: 422,
  not_actionable: 422,
  rejected: 422,
  extractor_mismatch: 422,
  rate_limited: 429,
  capacity: 429,
  internal: 500,
  navigation_failed: 502,
  inference_failed: 502,
  inference_unavailable: 503,
  unavailable: 503,
  timeout: 504,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

/** Whether a step that failed had an effect on the page. Only one with "none" is safe to try again. */
export const EFFECTS = ["none", "unknown", "done"] as const;
export type Effect = (typeof EFFECTS)[number];

/** `retry_after`, in seconds, also becomes the Retry-After header. */
export type ErrorDetails = Record<string, unknown> & { retry_after?: number; effect?: Effect };

export interface Failure {
  code: ErrorCode;
  message: string;
  details?: ErrorDetails;
}

export class TillerError extends Error {
  readonly code: ErrorCode;
  readonly details: ErrorDetails | undefined;

  constructor(code: ErrorCode, message: string, details?: ErrorDetails) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

export function toFailureData({ code, message, details }: TillerError): Failure {
  return { code, message, details };
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is TillerError {
  return error instanceof TillerError && codes.includes(error.code);
}

export const errorEnvelope = z.object({
  error: z.object({
    code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]),
    message: z.string(),
    request_id: z.string(),
    details: z.record(z.string(), z.unknown()).optional(),
  }),
});
