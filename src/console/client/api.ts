import type { ErrorCode, Failure } from "../../protocol/errors.ts";

const KEY_ITEM = "tiller.key";
const LASTING: readonly ErrorCode[] = [
  "invalid_request",
  "too_large",
  "unauthorized",
  "forbidden",
  "not_found",
  "session_closed",
  "quota_exceeded",
];

/** The key lasts as long as the tab. */
export const savedKey = {
  get: (): string | null => sessionStorage.getItem(KEY_ITEM),
  set: (key: string): void => sessionStorage.setItem(KEY_ITEM, key),
  forget: (): void => sessionStorage.removeItem(KEY_ITEM),
};

export class ApiError extends Error {
  readonly code: ErrorCode;
  readonly retryAfterMs: number;
  /** Asking again will not help. */
  readonly isLasting: boolean;

  constructor({ code, message, details }: Failure) {
    super(message);
    this.code = code;
    this.retryAfterMs = (details?.retry_after ?? 0) * 1000;
    this.isLasting = LASTING.includes(code);
  }
}

export const failedWith = (error: unknown, code: ErrorCode): boolean =>
  error instanceof ApiError && error.code === code;

export async function send(method: string, path: string, body?: unknown, key = savedKey.get()): Promise<Response> {
  const request = new Request(`/v1${path}`, {
    method,
    headers: { authorization: `Bearer ${key}` },
    body: body instanceof FormData ? body : JSON.stringify(body),
  });
  const response = await fetch(request).catch(() => {
    throw new Error("The service did not answer. Check that it is running.");
  });
  if (response.ok) return response;
  // A proxy's own error page is no JSON.
  const { error } = await response.json().catch(() => ({}));
  throw error?.code ? new ApiError(error) : new Error(`The service answered HTTP ${response.status}. Try again.`);
}

export async function api<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
  return (await send(method, path, body)).json();
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
