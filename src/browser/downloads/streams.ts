import { Buffer } from "node:buffer";
import { TillerError } from "../../protocol/errors.ts";
import { within } from "../../runtime/deadline.ts";
import { type Cdp, ignoreFailure } from "../cdp.ts";

/** A read is answered only when it is full, so small ones tell a slow transfer from a stalled one. */
const NETWORK_READ_BYTES = 32 * 1024;
const READ_AHEAD_BYTES = 1024 * 1024;
const LONGEST_STALL_MS = 120_000;

export const lostDownload = (reason: string): TillerError => new TillerError("navigation_failed", reason);

/** A download that is known to have failed. */
// biome-ignore lint/correctness/useYield: it has no bytes
export async function* noBytes(reason: string): AsyncGenerator<Uint8Array> {
  throw lostDownload(reason);
}

export async function unlessStalled<Value>(read: Promise<Value>): Promise<Value> {
  const answer = await within(
    LONGEST_STALL_MS,
    read.then((value) => ({ value })),
  );
  if (!answer) throw lostDownload(`The transfer stalled for ${LONGEST_STALL_MS / 1000} s.`);
  return answer.value;
}

/** Reads one of the browser's streams to its end. More reads are kept in flight as the file turns out to be long. */
export async function* readStream(
  cdp: Cdp,
  handle: string,
  size = NETWORK_READ_BYTES,
  offset?: number,
): AsyncGenerator<Uint8Array> {
  const inFlight: Promise<{ data: string; base64Encoded?: boolean; eof: boolean }>[] = [];
  try {
    for (let ahead = 2; ; ahead = Math.min(ahead + 1, READ_AHEAD_BYTES / size)) {
      while (inFlight.length < ahead) {
        const read = cdp.send("IO.read", { handle, size, offset });
        offset = undefined;
        inFlight.push(read);
        void ignoreFailure(read);
      }
      const { data, base64Encoded, eof } = await unlessStalled(inFlight.shift() as (typeof inFlight)[number]);
      yield Buffer.from(data, base64Encoded ? "base64" : "utf8");
      if (eof) return;
    }
  } finally {
    void ignoreFailure(cdp.send("IO.close", { handle }));
  }
}

/** A stream whose bytes the browser has already. */
export const readHeld = (cdp: Cdp, handle: string, offset?: number): AsyncGenerator<Uint8Array> =>
  readStream(cdp, handle, READ_AHEAD_BYTES / 2, offset);
