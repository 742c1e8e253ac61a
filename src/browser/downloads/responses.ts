// The browser's disk is out of reach, so a file's bytes are taken from its response.
//
// A stream that is taken from a response ends in the same way whether the transfer was whole or not. A session that has
// let the response go on, however, is told if it then breaks. So the inner session lets it go, and the outer takes it.
import { TillerError } from "../../protocol/errors.ts";
import { type Cdp, ignoreFailure, type Protocol } from "../cdp.ts";
import type { GuardLine } from "../guard-line.ts";
import { StartOver } from "../host.ts";
import { type FileHeaders, fileHeaders } from "./file-types.ts";
import { lostDownload, readStream } from "./streams.ts";

export type Paused = Protocol.Fetch.RequestPausedEvent;

const TICKET_HEADER = "x-tiller-download";
/** The outer pause follows at once, unless the request has been cancelled. */
const HANDOVER_WAIT_MS = 5000;
const VERDICT_ATTEMPTS = 50;

export const isResponse = ({ responseStatusCode, responseErrorReason }: Paused): boolean =>
  responseStatusCode !== undefined || responseErrorReason !== undefined;

/** Each session has an id of its own for a request, so this is how one's pause is matched with the other's. */
export const addressOf = ({ frameId, request }: Pick<Paused, "frameId" | "request">): string =>
  `${frameId} ${request.url}`;

export const header = ({ responseHeaders = [] }: Paused, wanted: string): string | undefined =>
  responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value;

export const headersOf = (paused: Paused): FileHeaders => fileHeaders((name) => header(paused, name));

/** The transfer was ended by the page or by the line, and not by the server. */
class CutShort extends Error {}

/** Takes the bodies of the responses that pause on one line. */
export class ResponseTaker {
  readonly #line: GuardLine;
  /** By ticket. */
  readonly #handovers = new Map<string, (outerId: string | undefined) => void>();
  /** By the inner session's request id. */
  readonly #transfers = new Map<string, { hasBroken: boolean }>();

  constructor(line: GuardLine) {
    this.#line = line;
    line.outer.on("Fetch.requestPaused", (paused) => {
      if (!isResponse(paused)) return;
      const { requestId } = paused;
      const handOver = this.#handovers.get(header(paused, TICKET_HEADER) ?? "");
      if (handOver) handOver(requestId);
      else void ignoreFailure(line.outer.send("Fetch.continueRequest", { requestId }));
    });
  }

  /** Whether this pause of the inner session says that a transfer has broken. */
  noteBreak({ requestId }: Paused): boolean {
    const transfer = this.#transfers.get(requestId);
    if (transfer) transfer.hasBroken = true;
    return transfer !== undefined;
  }

  async #handOver(requestId: string): Promise<string | undefined> {
    const ticket = crypto.randomUUID();
    const { promise, resolve } = Promise.withResolvers<string | undefined>();
    this.#handovers.set(ticket, resolve);
    const timer = setTimeout(() => resolve(undefined), HANDOVER_WAIT_MS);
    // Should the line drop here, the response is let go as it stands, and this one leaves the page where it is.
    const responseHeaders = [{ name: TICKET_HEADER, value: ticket }];
    this.#line.inner
      .send("Fetch.continueResponse", { requestId, responseCode: 204, responseHeaders })
      .catch(() => resolve(undefined));
    return promise.finally(() => {
      clearTimeout(timer);
      this.#handovers.delete(ticket);
    });
  }

  /** The stream's end may overtake the word of a break. The browser forgets a request once it has had its last word. */
  async #awaitLastWord(requestId: string, transfer: { hasBroken: boolean }): Promise<void> {
    for (let attempt = 0; attempt < VERDICT_ATTEMPTS; attempt++) {
      const refusal = await this.#line.inner.send("Fetch.continueRequest", { requestId }).catch(String);
      if (transfer.hasBroken || /InterceptionId/.test(String(refusal))) return;
      await scheduler.wait(attempt * 2);
    }
    throw new CutShort();
  }

  /** The body of a response that is paused in the inner session. It ends only if it is whole, and ends the request. */
  async *take(paused: Paused): AsyncGenerator<Uint8Array> {
    const { inner, outer } = this.#line;
    const { declaredBytes } = headersOf(paused);
    const transfer = { hasBroken: false };
    this.#transfers.set(paused.requestId, transfer);
    const requestId = await this.#handOver(paused.requestId);
    try {
      if (!requestId) throw new CutShort();
      const { stream } = await outer.send("Fetch.takeResponseBodyAsStream", { requestId });
      let bytes = 0;
      for await (const chunk of readStream(outer, stream)) {
        bytes += chunk.length;
        yield chunk;
      }
      if (bytes === declaredBytes) return;
      await this.#awaitLastWord(paused.requestId, transfer);
      if (transfer.hasBroken) throw lostDownload("The connection broke before the file was whole.");
      // This fails if the request was cancelled, which ends its stream too.
      await abort(outer, requestId);
    } catch (error) {
      throw error instanceof TillerError ? error : new CutShort();
    } finally {
      this.#transfers.delete(paused.requestId);
      await ignoreFailure(requestId ? abort(outer, requestId) : abort(inner, paused.requestId));
    }
  }
}

/** "Aborted" is the one failure for which the browser shows no error page. */
export const abort = (cdp: Cdp, requestId: string): Promise<unknown> =>
  cdp.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });

/** A transfer that was cut short begins again, if there is a way to ask for it a second time. */
export async function* orStartOver(
  body: AsyncIterable<Uint8Array>,
  again: AsyncIterable<Uint8Array> | undefined,
): AsyncGenerator<Uint8Array> {
  try {
    yield* body;
  } catch (error) {
    if (!(error instanceof CutShort)) throw error;
    throw again ? new StartOver(again) : lostDownload("The page moved on before the file was whole.");
  }
}
