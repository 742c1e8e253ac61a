import {
  ElementError,
  type ErrorCode,
  RateLimitError,
  SessionClosedError,
  StaleFrameError,
  TillerError,
  TransportError,
} from "./errors.ts";
import { withJsonSchemas } from "./schema.ts";

export interface ClientOptions {
  /** By default TILLER_API_KEY. */
  apiKey?: string;
  /** By default TILLER_BASE_URL, or else the address of `npm start`. */
  baseUrl?: string;
  /** The longest that a request may take, retries included. By default 90 s more than any time that the call names. */
  timeoutMs?: number;
  /** 2 by default. */
  maxRetries?: number;
  fetch?: typeof fetch;
}

export interface RequestOptions {
  body?: object;
  query?: object;
  /** By default each POST gets a new one, which its retries share. */
  idempotencyKey?: string;
}

interface ErrorEnvelope {
  error?: { code?: ErrorCode; message?: string; request_id?: string; details?: Record<string, unknown> };
}

const LOCAL_URL = "http://127.0.0.1:8787";
const DEFAULT_TIMEOUT_MS = 90_000;
/** What the service gives each example of an extractor. */
const EXAMPLE_MS = 60_000;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 8000;

const ERROR_CLASSES: Partial<Record<ErrorCode, typeof TillerError>> = {
  stale_frame: StaleFrameError,
  session_closed: SessionClosedError,
  element_not_found: ElementError,
  not_actionable: ElementError,
  rate_limited: RateLimitError,
  capacity: RateLimitError,
};

export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** The path of one item. An id of dots alone would name the collection or its parent instead. */
export function itemPath(collection: string, id: string): string {
  if (/^\.{0,2}$/.test(id.trim())) throw new TypeError(`${JSON.stringify(id)} is not an id.`);
  return `${collection}/${encodeURIComponent(id.trim())}`;
}

function setting(name: string): string | undefined {
  return (globalThis as { process?: { env?: Record<string, string> } }).process?.env?.[name]?.trim() || undefined;
}

/** In name order, so that the bytes do not depend on how a call was written. */
function sortedFields(fields: object): [string, unknown][] {
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

function retryAfterSeconds(header: string | null): number | undefined {
  const seconds = /^[\d.]+$/.test(header ?? "") ? Number(header) : (Date.parse(header ?? "") - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(seconds, 0);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function errorOf({ status, headers, url }: Response, text: string): TillerError {
  const { code, message, request_id, details } = (parseJson(text) as ErrorEnvelope | undefined)?.error ?? {};
  const requestId = request_id ?? headers.get("x-request-id") ?? undefined;
  const facts = { status, requestId, details, retryAfter: retryAfterSeconds(headers.get("retry-after")) };
  if (code && message) return new (ERROR_CLASSES[code] ?? TillerError)(code, message, facts);
  return new TillerError(
    "unexpected_response",
    `${url} answered ${status}, and not as Tiller does. Check baseUrl.`,
    facts,
  );
}

function isPassing({ code, status = 0, details }: TillerError): boolean {
  // The step was done, or may have been.
  if ((details.effect ?? "none") !== "none") return false;
  if (code === "unexpected_response") return status === 429 || status >= 500;
  return status === 429 || code === "unavailable" || code === "connection_failed";
}

async function readJson(response: Response): Promise<unknown> {
  const text = await response.text();
  const answer = parseJson(text);
  if (answer === undefined) throw errorOf(response, text);
  return answer;
}

export class Transport {
  readonly #apiKey: string;
  readonly #baseUrl: string;
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
    this.#apiKey = (options.apiKey ?? setting("TILLER_API_KEY") ?? "").trim();
    if (!/^[ -~]+$/.test(this.#apiKey))
      throw new TypeError("Give apiKey, or set TILLER_API_KEY, as one line of ASCII.");
    this.#baseUrl = (options.baseUrl ?? setting("TILLER_BASE_URL") ?? LOCAL_URL).trim().replace(/(\/v1)?\/*$/, "");
    if (!/^https?:\/\/./i.test(this.#baseUrl)) throw new TypeError(`baseUrl must be a full URL, such as ${LOCAL_URL}.`);
  }

  json<Answer>(method: string, path: string, options: RequestOptions = {}): Promise<Answer> {
    return this.#send(method, path, options, readJson) as Promise<Answer>;
  }

  bytes(path: string): Promise<Uint8Array<ArrayBuffer>> {
    return this.#send("GET", path, {}, async (response) => new Uint8Array(await response.arrayBuffer()));
  }

  /** How long one request may wait for a run. Proxies drop a connection that is silent for a minute. */
  get waitSeconds(): number {
    return Math.min(50, this.#timeoutMs() / 2000);
  }

  #timeoutMs(body: { timeoutMs?: number; timeout_ms?: number; ms?: number; examples?: unknown[] } = {}): number {
    const named = body.timeoutMs ?? body.timeout_ms ?? body.ms ?? Number(body.examples?.length) * EXAMPLE_MS;
    return this.#options.timeoutMs ?? DEFAULT_TIMEOUT_MS + (Number(named) || 0);
  }

  async #send<Answer>(
    method: string,
    path: string,
    { body, query = {}, idempotencyKey }: RequestOptions,
    read: (response: Response) => Promise<Answer>,
  ): Promise<Answer> {
    const search = new URLSearchParams(
      sortedFields(query).map(([name, value]): [string, string] => [name, String(value)]),
    ).toString();
    const url = `${this.#baseUrl}/${path.replace(/^\//, "")}${search && `?${search}`}`;
    const headers = new Headers({ authorization: `Bearer ${this.#apiKey}` });
    if (method === "POST") headers.set("idempotency-key", idempotencyKey ?? crypto.randomUUID());
    const isJson = body !== undefined && !(body instanceof FormData);
    if (isJson) headers.set("content-type", "application/json");
    const content = isJson ? JSON.stringify(Object.fromEntries(sortedFields(body)), withJsonSchemas) : body;

    const timeoutMs = this.#timeoutMs(body);
    const endsAt = Date.now() + timeoutMs;
    const signal = AbortSignal.timeout(Math.ceil(timeoutMs));
    const { fetch: send = fetch, maxRetries = 2 } = this.#options;
    for (let retries = 0; ; retries++) {
      let error: TillerError;
      try {
        // A followed redirect would turn a POST into a GET, whose answer looks like success.
        const response = await send(url, { method, headers, body: content, signal, redirect: "manual" });
        if (response.ok) return await read(response);
        error = errorOf(response, await response.text());
      } catch (cause) {
        if (cause instanceof TillerError) throw cause;
        error = signal.aborted
          ? new TransportError("client_timeout", `${method} ${path} got no answer in ${timeoutMs} ms.`, { cause })
          : new TransportError("connection_failed", `The connection to ${this.#baseUrl} failed.`, { cause });
      }
      const backOffMs = Math.min(FIRST_PAUSE_MS * 2 ** retries, LONGEST_PAUSE_MS) * (1 - Math.random() / 2);
      const pauseMs = error.retryAfter === undefined ? backOffMs : error.retryAfter * 1000;
      if (!isPassing(error) || retries >= maxRetries || Date.now() + pauseMs >= endsAt) throw error;
      await sleep(pauseMs);
    }
  }
}
