import { Buffer } from "node:buffer";

const PIECE_CHARS = 256 * 1024;

/** The protocol gives a picture as one string. Decoding it piece by piece spares a second copy. */
export async function* decodeInPieces(base64: string): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < base64.length; at += PIECE_CHARS)
    yield Buffer.from(base64.slice(at, at + PIECE_CHARS), "base64");
}
